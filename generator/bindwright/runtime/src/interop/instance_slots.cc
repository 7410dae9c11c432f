#include "interop/instance_slots.h"

#include "interop/metaclass.h"
#include "lifetimes/borrowing.h"
#include "lifetimes/cycles.h"
#include "lifetimes/destruction.h"
#include "objects/addresses.h"
#include "objects/instances.h"
#include "objects/invariants.h"
#include "objects/object.h"
#include "objects/pybind11_instances.h"
#include "python/exceptions.h"
#include "python/reference.h"
#include "python/support.h"
#include "python/text.h"

namespace bwrt {
namespace {

// The collector can find an instance before pybind11 has allocated its value-and-holder block.
bool has_layout(PyObject* self) { return !as_instance(self)->simple_layout && as_instance(self)->status; }

void free_embedded(Object* object) {
  finalize(object);
  if (object->instance()->has_patients) drop_kept_by_foreign(object->self());
  free_wrapper(object);
}

// Kept objects and owners can form a chain of any length, so Python's trashcan has to limit the recursion.
BW_NOINLINE void dealloc_slowly(PyObject* self) {
  Object* object = sole_object(self);
  if (as_instance(self)->lacks_gc_header) return free_embedded(object);
  Py_TRASHCAN_BEGIN(self, instance_dealloc);
  if (object && object->is_embedded) {
    free_embedded(object);
  } else {
    for_each_object(self, finalize);
    free_instance(self);
  }
  Py_TRASHCAN_END;
}

// Whether the value can simply be destructed: nothing has used it, and its destructor can reach no Python.
BW_INLINE bool is_alone_in_room(const Object* object) {
  if (!object->shares_links || !object->is_in_room() || object->room_users) return false;
  const Type& type = *object->type();
  if (type.has_offset_bases) return false;
  return !type.destruct || (!activity->live_callbacks && !type.is(TypeFlag::DestructorWaits));
}

BW_INLINE bool is_plain_borrower(const Object* object) {
  const Links& links = object->links();
  return object->is_borrowed() && object->value && !links.extra && links.depth < kDepthOfLongWalk;
}

// The layouts of two classes' instances may look the same to Python, though their C++ objects are not.
int set_class(PyObject* self, PyObject* value, void*) {
  return guarded_status([&] {
    auto* python = value && PyType_Check(value) ? reinterpret_cast<PyTypeObject*>(value) : nullptr;
    if (python && python != Py_TYPE(self)) {
      bool are_subclasses = !type_of_class(value) && !type_of_class(as_python(Py_TYPE(self)));
      if (!are_subclasses || !have_same_parts(python, Py_TYPE(self))) {
        raise(PyExc_TypeError, "__class__ can change only between Python subclasses of the same C++ class");
      }
    }
    PyObject* descriptor = _PyType_Lookup(&PyBaseObject_Type, intern("__class__"));
    checked(Py_TYPE(descriptor)->tp_descr_set(descriptor, self, value));
  });
}

}  // namespace

PyObject* instance_new(PyTypeObject* python, PyObject*, PyObject*) {
  return guarded([&] {
    Type* type = type_of_class(as_python(python));
    return type ? new_wrapper_with_room(type)->self() : new_instance(python);
  });
}

BW_FLATTEN void instance_dealloc(PyObject* self) {
  Instance* instance = as_instance(self);
  if (!instance->lacks_gc_header) PyObject_GC_UnTrack(self);
  if (instance->weak_references) PyObject_ClearWeakRefs(self);
  Object* object = sole_object(self);
  if (!BW_LIKELY(object && object->is_embedded && !instance->has_patients)) return dealloc_slowly(self);
  check_invariants(object);
  if (is_alone_in_room(object)) {
    object->value = nullptr;
    if (Deleter destruct = object->type()->destruct) destruct(object->room());
  } else if (is_plain_borrower(object)) {
    leave_address_table(object);
    object->value = nullptr;
    if (object->owner()) leave_owner(object);
  } else if (object->extra() || object->owner()) {
    return dealloc_slowly(self);
  } else {
    finalize(object);
  }
  free_wrapper(object);
}

int instance_is_gc(PyObject* self) { return !as_instance(self)->lacks_gc_header; }

void guard_class_attribute(PyTypeObject* python) {
  getter get_class = [](PyObject* self, void*) { return Py_NewRef(Py_TYPE(self)); };
  static PyGetSetDef attribute = {"__class__", get_class, set_class, nullptr, nullptr};
  checked(PyDict_SetItemString(python->tp_dict, attribute.name, Ref(PyDescr_NewGetSet(python, &attribute))));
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
