// Making, finding, traversing and freeing instances.
#include "interop.h"

namespace bwrt {
namespace {

// What pybind11 would allocate for an instance with one C++ base.
struct Layout {
  Object object;
  void* status;
};

// Wrappers come and go in pairs, so a few spare ones save most allocations.
constexpr int kSpares = 32;
Instance* spare_instances[kSpares];
int spare_instance_count = 0;

bool has_layout(PyObject* self) {
  auto* instance = reinterpret_cast<Instance*>(self);
  return !instance->simple_layout && instance->nonsimple.status;
}

}  // namespace

PyObject* new_instance(PyTypeObject* type, PyObject*, PyObject*) {
  return guarded([&] {
    PyObject* self = detail::make_new_instance(type);
    for_each_object(self, mark_if_sole);
    return self;
  });
}

void instance_dealloc(PyObject* self) {
  auto* instance = reinterpret_cast<Instance*>(self);
  PyTypeObject* type = Py_TYPE(self);
  PyObject_GC_UnTrack(self);
  if (instance->weakrefs) PyObject_ClearWeakRefs(self);
  Object* object = sole_object(self);
  if (!object || type != object->type->python || instance->has_patients) {
    for_each_object(self, finalize);
    detail::pybind11_object_dealloc(self);
    return;
  }
  if (object->extra) {
    // Kept objects can form a chain of any length.
    Py_TRASHCAN_BEGIN(self, instance_dealloc) finalize(object);
    detail::pybind11_object_dealloc(self);
    Py_TRASHCAN_END return;
  }
  if (object->ownership == Ownership::Borrowed && object->value) {
    // Its holder owns nothing, so there is nothing to destroy.
    leave_registry(object);
    if (object->owner) leave_owner(object);
  } else {
    finalize(object);
  }
  if (spare_instance_count < kSpares && !PyObject_GC_IsFinalized(self)) {
    spare_instances[spare_instance_count++] = instance;
  } else {
    PyMem_Free(object);
    PyObject_GC_Del(self);
  }
  Py_DECREF(type);
}

PyObject* instance_repr(PyObject* self) {
  return guarded([&] {
    Object* object = find_object(self);
    return support("_values.represent", "(ONi)", self, checked(PyBaseObject_Type.tp_repr(self)),
                   !object || object->value)
        .release();
  });
}

int instance_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  int result = 0;
  if (has_layout(self)) {
    for_each_object(self, [&](Object* object) { result = result ? result : traverse_held(object, visit, arg); });
  }
  return result;
}

int instance_clear(PyObject* self) {
  if (has_layout(self)) for_each_object(self, break_cycle);
  return 0;
}

Object* new_wrapper(Type* type) {
  PyTypeObject* python = BW_LIKELY(type->python) ? type->python : python_type(type);
  Instance* instance;
  Layout* layout;
  if (spare_instance_count) {
    instance = spare_instances[--spare_instance_count];
    layout = reinterpret_cast<Layout*>(instance->nonsimple.values_and_holders);
    PyObject_Init(reinterpret_cast<PyObject*>(instance), python);
  } else {
    if (!(layout = static_cast<Layout*>(PyMem_Malloc(sizeof(Layout))))) throw std::bad_alloc();
    instance = reinterpret_cast<Instance*>(checked(reinterpret_cast<PyObject*>(PyObject_GC_New(Instance, python))));
    std::memset(instance->simple_value_holder, 0, sizeof(Instance) - sizeof(PyObject));
    instance->nonsimple.values_and_holders = reinterpret_cast<void**>(layout);
    instance->nonsimple.status = reinterpret_cast<std::uint8_t*>(&layout->status);
  }
  Object* object = &layout->object;
  layout->status = nullptr;
  object->value = nullptr;
  object->self = reinterpret_cast<PyObject*>(instance);
  object->type = type;
  std::memset(&object->owner, 0, sizeof(Object) - offsetof(Object, owner));
  return reinterpret_cast<InstanceHead*>(instance)->object = object;
}

Object* find_object(PyObject* instance, const Type* type) {
  if (!PyObject_TypeCheck(reinterpret_cast<PyObject*>(Py_TYPE(instance)), metaclass)) return nullptr;
  Object* found = nullptr;
  for_each_object(instance, [&](Object* object) {
    if (!found && (!type || (type->python && is_subtype(object->type, type)))) found = object;
  });
  return found;
}

void* foreign_pointer(PyObject* instance, Type* type) {
  detail::type_caster_generic caster(registration_of(type));
  return caster.load(instance, false) ? caster.value : nullptr;
}

void keep_in_foreign(PyObject* instance, PyObject* kept) { detail::add_patient(instance, kept); }

}  // namespace bwrt
