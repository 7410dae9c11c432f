#include "module/classes.h"

#include <bindwright/table.h>

#include <memory>
#include <string>
#include <unordered_map>

#include "conversion/arrays.h"
#include "interop/enums.h"
#include "interop/registration.h"
#include "members/copying.h"
#include "members/deleting.h"
#include "members/pointer_api.h"
#include "members/view_buffer.h"
#include "members/view_methods.h"
#include "module/attributes.h"
#include "module/library_exceptions.h"
#include "module/scopes.h"
#include "python/api.h"
#include "python/errors.h"
#include "python/reference.h"
#include "python/support.h"
#include "python/text.h"
#include "tables/kinds.h"
#include "tables/literals.h"
#include "tables/rows.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

void create_enum(Type& type) {
  Ref members(PyDict_New());
  for (const Entry* row = type.table + 1; row->spec; ++row) {
    if (!has_verb(row, Verb::Value)) continue;
    MemberRow member = read_member_row(row);
    checked(PyDict_SetItem(members, intern(member.name), Ref(parse_literal(member.value))));
  }
  PyObject* scope = scope_at(split_key(type.key).parent);
  Ref made = support("_enums.enumeration", "(ONOi)", scope, decode(type.key), members.get(), type.is(TypeFlag::Scoped));
  type.python = reinterpret_cast<PyTypeObject*>(made.release());
  if (type.cpp) register_enum(type);
  type.other_enumerators = std::make_unique<std::unordered_map<long long, PyObject*>>();
  add_members(type, as_python(type.python));
}

// What a class has without a row for it.
void add_standard_members(Type& type) {
  static PyObject* lazy_doc = support("_support.LazyDoc", "()").release();
  static PyObject* doc_name = PyUnicode_InternFromString("__doc__");
  checked(PyDict_SetItem(type.python->tp_dict, doc_name, lazy_doc));
  if (type.can(Operation::Copy) && type.kind == TableKind::Class) add_copy_methods(type.python);
  if (type.is(TypeFlag::PointerApi) && type.bases.empty()) add_pointer_methods(type);
  bool is_root_class = type.kind == TableKind::Class && type.bases.empty();
  if (is_root_class && !type.is(TypeFlag::PointerApi | TypeFlag::Exception | TypeFlag::Iteration))
    add_context_methods(type.python);
  PyType_Modified(type.python);
  if (!is_container(type.kind)) return;
  add_view_methods(type);
  if (type.is(TypeFlag::PointerApi) && !has_keys(type.kind)) add_vector_methods(type);
}

// pybind11 makes every class an attribute of some scope. A hidden class gets one that is then thrown away.
Ref throwaway_module() { return Ref(PyModule_NewObject(Ref(PyModule_GetNameObject(package)))); }

void create_class(Type& type) {
  auto [parent, name] = type.is(TypeFlag::Unnamed) ? SplitKey{{}, type.key} : split_key(type.key);
  PyObject* scope = scope_at(parent);
  // Making the scope may have made this class, as one of its bases.
  if (type.python) return;
  Ref home = type.is(TypeFlag::Unnamed | TypeFlag::Exception) ? throwaway_module() : share(scope);
  bool has_buffer = type.kind != TableKind::Class && type.can(Operation::Data);
  PyBufferProcs* buffer = has_buffer ? &view_buffer : type.can(Operation::ToArray) ? &array_buffer : nullptr;
  register_class(type, home, std::string(name).c_str(), buffer);
  add_standard_members(type);
  if (type.is(TypeFlag::Exception)) create_exception(type, scope, intern(name));
  if (type.kind != TableKind::Class) add_members(type, as_python(type.python));
}

}  // namespace

void create_class_or_enum(Type* type) {
  if (type->kind == TableKind::Enum) {
    create_enum(*type);
  } else {
    create_class(*type);
  }
}

}  // namespace bwrt
