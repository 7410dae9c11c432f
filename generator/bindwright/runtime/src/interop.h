// Classes and instances that pybind11 accepts as its own.
// Only the files that include this use pybind11::detail; pybind11 is pinned for their sake.
#pragma once

#include <pybind11/pybind11.h>

#include "call.h"

namespace bwrt {

namespace py = pybind11;
namespace detail = pybind11::detail;

using Holder = py::smart_holder;
using Instance = detail::instance;

static_assert(sizeof(Holder) == sizeof(Object::holder));
static_assert(offsetof(InstanceHead, object) == offsetof(Instance, simple_value_holder) + 2 * sizeof(void*));
static_assert(sizeof(detail::nonsimple_values_and_holders) == sizeof(InstanceHead::layout));

inline detail::internals* internals = nullptr;

inline Instance* instance_of(const Object* object) { return reinterpret_cast<Instance*>(object->self); }
inline Holder& holder_of(Object* object) { return *reinterpret_cast<Holder*>(object->holder); }
inline detail::type_info* registration_of(const Type* type) {
  return static_cast<detail::type_info*>(type->registration);
}

// Our classes use no pybind11 buffer, which leaves its data pointer free to lead back to the Type.
inline Type* type_of(const detail::type_info* info) {
  auto* type = info->get_buffer ? nullptr : static_cast<Type*>(info->get_buffer_data);
  return type && type->layout_version == Type::kLayoutVersion ? type : nullptr;
}

inline Object* object_in(const detail::value_and_holder& part) {
  Type* type = type_of(part.type);
  if (!type) return nullptr;
  auto* object = reinterpret_cast<Object*>(part.vh);
  object->self = reinterpret_cast<PyObject*>(part.inst);
  object->type = type;
  return object;
}

template <class Visit>
void for_each_object(PyObject* self, Visit visit) {
  if (Object* object = sole_object(self)) {
    visit(object);
    return;
  }
  for (auto& part : detail::values_and_holders(self)) {
    if (Object* object = object_in(part)) visit(object);
  }
}

inline void mark_if_sole(Object* object) {
  if (detail::all_type_info(Py_TYPE(object->self)).size() == 1) {
    reinterpret_cast<InstanceHead*>(object->self)->object = object;
  }
}

// interop_holders.cc
void leave_registry(Object* object);
void init_instance(Instance* instance, const void* existing);
void dealloc_part(detail::value_and_holder& part);
py::trampoline_self_life_support* before_foreign_move(void* value);

// interop_instances.cc: the slots of every class.
void instance_dealloc(PyObject* self);
PyObject* instance_repr(PyObject* self);
int instance_traverse(PyObject* self, visitproc visit, void* arg);
int instance_clear(PyObject* self);

}  // namespace bwrt
