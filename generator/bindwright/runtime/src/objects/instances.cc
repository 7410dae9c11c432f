#include "objects/instances.h"

#include <cstdint>
#include <cstring>
#include <new>

#include "objects/pybind11_internals.h"
#include "objects/recycling.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/reference.h"

namespace bwrt {

PyTypeObject* metaclass = nullptr;

namespace {

// What pybind11 would allocate for an instance with one C++ base.
struct Layout {
  Object object;
  void* status;
};

// Wrappers come and go in pairs, so a few spare ones save most allocations. Each still has its Layout.
constexpr int kMostSpares = 32;
Instance* spare_instances[kMostSpares];
int spare_instance_count = 0;

Instance* allocate_instance(PyTypeObject* python) {
  if (spare_instance_count) {
    Instance* spare = spare_instances[--spare_instance_count];
    PyObject_Init(as_python(spare), python);
    return spare;
  }
  auto* layout = static_cast<Layout*>(PyMem_Malloc(sizeof(Layout)));
  if (!layout) throw std::bad_alloc();
  Instance* instance = PyObject_GC_New(Instance, python);
  checked(as_python(instance));
  std::memset(reinterpret_cast<char*>(instance) + sizeof(PyObject), 0, sizeof(Instance) - sizeof(PyObject));
  instance->nonsimple.values_and_holders = reinterpret_cast<void**>(layout);
  instance->nonsimple.status = reinterpret_cast<std::uint8_t*>(&layout->status);
  return instance;
}

}  // namespace

Object* new_wrapper(Type* type) {
  Instance* instance = allocate_instance(python_type(type));
  auto* layout = reinterpret_cast<Layout*>(instance->nonsimple.values_and_holders);
  Object* object = &layout->object;
  layout->status = nullptr;
  object->value = nullptr;
  object->self = as_python(instance);
  object->type = type;
  constexpr std::size_t kZeroedFrom = offsetof(Object, owner);
  std::memset(reinterpret_cast<char*>(object) + kZeroedFrom, 0, sizeof(Object) - kZeroedFrom);
  reinterpret_cast<InstanceHead*>(instance)->object = object;
  return object;
}

void free_wrapper(Object* object) {
  PyObject* self = object->self;
  PyTypeObject* python = Py_TYPE(self);
  // The collector finalizes a block of memory only once, so one that it has finalized cannot be used again.
  if (kRecyclesMemory && spare_instance_count < kMostSpares && !PyObject_GC_IsFinalized(self)) {
    spare_instances[spare_instance_count++] = instance_of(object);
  } else {
    PyMem_Free(object);
    PyObject_GC_Del(self);
  }
  Py_DECREF(python);
}

PyObject* new_instance(PyTypeObject* type, PyObject*, PyObject*) {
  return guarded([&] {
    PyObject* self = detail::make_new_instance(type);
    for_each_object(self, mark_if_sole);
    return self;
  });
}

Object* find_object(PyObject* instance, const Type* type) {
  if (!PyObject_TypeCheck(as_python(Py_TYPE(instance)), metaclass)) return nullptr;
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
