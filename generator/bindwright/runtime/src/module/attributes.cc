#include "module/attributes.h"

#include <bindwright/table.h>

#include <string_view>
#include <utility>

#include "calls/function.h"
#include "members/function_objects.h"
#include "members/properties.h"
#include "module/scopes.h"
#include "objects/instances.h"
#include "python/errors.h"
#include "python/reference.h"
#include "python/support.h"
#include "python/text.h"
#include "tables/enumerators.h"
#include "tables/literals.h"
#include "tables/registry.h"
#include "tables/rows.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

void set_member(PyObject* scope, PyObject* name, PyObject* value) {
  // Only a special name needs the type to update its slots, which is slow.
  bool is_special = PyUnicode_READ_CHAR(name, 0) == '_' && PyUnicode_READ_CHAR(name, 1) == '_';
  if (!is_special && PyObject_TypeCheck(scope, metaclass)) {
    checked(PyDict_SetItem(reinterpret_cast<PyTypeObject*>(scope)->tp_dict, name, value));
  } else {
    checked(PyObject_SetAttr(scope, name, value));
  }
}

// `text` is the enum's key, and then the number.
Ref enumerator_of(std::string_view text) {
  Type* enumeration = find_type(cut(text, " "));
  Ref number(parse_literal(text));
  return Ref(enum_to_python(enumeration, PyLong_AsUnsignedLongLongMask(number)));
}

// This and the next two return the row after those that they used.
const Entry* add_property(Type& type, PyObject* scope, const Entry* row, PyObject* name, bool is_static) {
  const Entry* end = end_of_overloads(row);
  Function* getter = new_function(row, end, &type, name);
  Function* setter = nullptr;
  if (has_verb(end, Verb::Set)) {
    const Entry* setter_row = std::exchange(end, end_of_overloads(end));
    setter = new_function(setter_row, end, &type, name);
  }
  Ref property(new_property(getter, setter, is_static));
  if (PyModule_Check(scope)) {
    support("_support.add_variable", "(OOO)", scope, name, property.get());
  } else {
    set_member(scope, name, property);
  }
  return end;
}

const Entry* add_function(Type& type, PyObject* scope, const Entry* row, PyObject* name, Verb verb) {
  const Entry* end = end_of_overloads(row);
  Function* function = new_function(row, end, &type, name);
  // Both kinds of constructor become `__init__`. Either one chooses between the two, by the object's class.
  if (verb == Verb::Init) type.constructors = function;
  if (verb == Verb::InitSubclass) type.subclass_constructors = function;
  if (verb == Verb::Def && PyType_Check(scope)) {
    set_member(scope, name, Ref(PyStaticMethod_New(as_python(function))));
  } else {
    set_member(scope, name, as_python(function));
  }
  return end;
}

const Entry* add_member(Type& type, PyObject* scope, const Entry* row) {
  MemberRow member = read_member_row(row);
  Ref name = intern(member.name);
  switch (member.verb) {
    case Verb::Def:
    case Verb::Method:
    case Verb::Init:
    case Verb::InitSubclass:
      return add_function(type, scope, row, name, member.verb);
    case Verb::Get:
    case Verb::Variable:
      return add_property(type, scope, row, name, member.verb == Verb::Variable);
    case Verb::Set:
      // A setter that is left without its getter makes no property.
      return end_of_overloads(row);
    case Verb::Constant:
      set_member(scope, name, Ref(PyObject_CallNoArgs(as_python(new_function(row, row + 1, &type, name)))));
      break;
    case Verb::Value:
      // An enum was made with its values.
      if (type.kind != TableKind::Enum) set_member(scope, name, Ref(parse_literal(member.value)));
      break;
    case Verb::Enumerator:
      set_member(scope, name, enumerator_of(member.value));
      break;
    case Verb::Support:
      support("_support.add_lazy_method", "(OON)", scope, name.get(), decode(member.value));
      break;
    case Verb::Skipped:
      support("_support.add_skipped", "(ONO)", scope, decode(type.key), name.get());
      break;
    case Verb::Alias:
      set_member(scope, name, scope_at(member.value));
      break;
  }
  return row + 1;
}

}  // namespace

void add_members(Type& type, PyObject* scope) {
  for (const Entry* row = type.table + 1; row->spec;) {
    row = is_operation(row) ? row + 1 : add_member(type, scope, row);
  }
  if (PyType_Check(scope)) PyType_Modified(reinterpret_cast<PyTypeObject*>(scope));
}

}  // namespace bwrt
