#include "conversion/cast_container.h"

#include <bindwright/table.h>

#include "conversion/cast.h"
#include "conversion/number_memory.h"
#include "python/errors.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/use.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// At the first key that cannot be hashed, the dict is replaced with a mapping that needs no hashes.
void add_pair(Ref& mapping, PyObject* key, PyObject* value) {
  if (PyDict_CheckExact(mapping.get())) {
    if (PyDict_SetItem(mapping, key, value) == 0) return;
    if (!PyErr_ExceptionMatches(PyExc_TypeError)) throw_python_error();
    PyErr_Clear();
    mapping = support("_values.Pairs", "(O)", mapping.get());
  }
  Ref none(PyObject_CallMethod(mapping, "_add", "(OO)", key, value));
}

PyObject* numbers_to_list(const Type& type, void* value) {
  const Use& element = type.parts[0];
  Py_ssize_t count = type.run(Operation::Size, slot_of(value)).i;
  auto* memory = static_cast<const char*>(type.run(Operation::Data, slot_of(value)).p);
  Ref list(PyList_New(count));
  bool is_double = element.kind == TableKind::Float && element.type->size == 8;
  for (Py_ssize_t index = 0; index < count; ++index, memory += element.type->size) {
    PyObject* item = is_double ? checked(PyFloat_FromDouble(*reinterpret_cast<const double*>(memory)))
                               : to_python(element, read_number(*element.type, memory), {});
    PyList_SET_ITEM(list.get(), index, item);
  }
  return list.release();
}

Ref mapping_to_dict(const Type& type, void* value, const CastOptions& options) {
  Ref result(PyDict_New());
  Ref key;
  walk(type, value, [&](int part, Slot item) {
    if (part == 0) {
      key = key_to_python(type.parts[0], item, options);
    } else {
      add_pair(result, key, Ref(to_python(type.parts[1], item, options)));
    }
  });
  return result;
}

Ref elements_to_list(const Type& type, void* value, const CastOptions& options) {
  const Use& element = type.parts[0];
  Ref list(PyList_New(0));
  walk(type, value, [&](int, Slot item) {
    Ref python = has_keys(type.kind) ? key_to_python(element, item, options) : Ref(to_python(element, item, options));
    checked(PyList_Append(list, python));
  });
  return list;
}

}  // namespace

// Keys are const in C++, and have to be hashable in Python.
Ref key_to_python(const Use& use, Slot key, CastOptions options) {
  options.policy = CastPolicy::Copy;
  if (options.text_keys) options.bytes = false;
  Ref python(to_python(use, key, options));
  if (PyList_CheckExact(python.get())) return Ref(PyList_AsTuple(python));
  return python;
}

PyObject* container_to_python(const Type& type, void* value, const CastOptions& options) {
  if (is_number(type.parts[0].kind) && type.can(Operation::Data)) return numbers_to_list(type, value);
  if (type.kind == TableKind::Mapping) return mapping_to_dict(type, value, options).release();
  Ref list = elements_to_list(type, value, options);
  bool wants_set = type.kind == TableKind::Set && options.policy != CastPolicy::Borrow;
  return wants_set ? support("_values.as_set", "(O)", list.get()).release() : list.release();
}

}  // namespace bwrt
