#include "interop/instance_slots.h"

#include "lifetimes/borrowing.h"
#include "lifetimes/cycles.h"
#include "lifetimes/destruction.h"
#include "objects/addresses.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "objects/pybind11_internals.h"
#include "python/exceptions.h"
#include "python/reference.h"
#include "python/support.h"

namespace bwrt {
namespace {

// The collector can find an instance before pybind11 has allocated its value-and-holder block.
bool has_layout(PyObject* self) {
  auto* instance = reinterpret_cast<Instance*>(self);
  return !instance->simple_layout && instance->nonsimple.status;
}

// Kept objects can form a chain of any length, so Python's trashcan has to limit the recursion.
void dealloc_with_extra(PyObject* self, Object* object) {
  Py_TRASHCAN_BEGIN(self, instance_dealloc);
  finalize(object);
  detail::pybind11_object_dealloc(self);
  Py_TRASHCAN_END;
}

}  // namespace

void instance_dealloc(PyObject* self) {
  auto* instance = reinterpret_cast<Instance*>(self);
  PyObject_GC_UnTrack(self);
  if (instance->weakrefs) PyObject_ClearWeakRefs(self);
  Object* object = sole_object(self);
  bool needs_pybind11 = !object || Py_TYPE(self) != object->type->python || instance->has_patients;
  if (needs_pybind11) {
    for_each_object(self, finalize);
    detail::pybind11_object_dealloc(self);
    return;
  }
  if (object->extra) return dealloc_with_extra(self, object);
  if (object->is_borrowed() && object->value) {
    // Its holder owns nothing, so there is nothing to destroy.
    leave_registry(object);
    if (object->owner) leave_owner(object);
  } else {
    finalize(object);
  }
  free_wrapper(object);
}

PyObject* instance_repr(PyObject* self) {
  return guarded([&] {
    Object* object = find_object(self);
    bool is_usable = !object || object->value;
    Ref plain(PyBaseObject_Type.tp_repr(self));
    return support("_values.represent", "(OOi)", self, plain.get(), is_usable).release();
  });
}

int instance_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  if (!has_layout(self)) return 0;
  int result = 0;
  for_each_object(self, [&](Object* object) {
    if (!result) result = traverse_object(object, visit, arg);
  });
  return result;
}

int instance_clear(PyObject* self) {
  if (has_layout(self)) for_each_object(self, break_cycle);
  return 0;
}

}  // namespace bwrt
