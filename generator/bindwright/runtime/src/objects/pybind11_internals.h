// How our structures sit inside pybind11's. Only the files that include this use pybind11::detail, and pybind11 is
// pinned for their sake. This has only its structures: all of pybind11.h takes seconds to compile, so the sources that
// are compiled for speed reach its functions through objects/pybind11_instances.h.
#pragma once

#include <pybind11/detail/internals.h>
#include <pybind11/detail/value_and_holder.h>

#include "objects/object.h"
#include "python/api.h"
#include "python/reference.h"
#include "tables/type.h"

namespace bwrt {

namespace py = pybind11;
namespace detail = pybind11::detail;

using Holder = py::smart_holder;

static_assert(sizeof(Object) == sizeof(void*) + sizeof(Holder));
static_assert(sizeof(Instance) == sizeof(detail::instance));
static_assert(offsetof(Instance, first_object) == offsetof(detail::instance, nonsimple.values_and_holders));
static_assert(offsetof(Instance, status) == offsetof(detail::instance, nonsimple.status));
static_assert(offsetof(Instance, weak_references) == offsetof(detail::instance, weakrefs));

// Set when the module is loaded, which saves looking it up on every use.
inline detail::internals* internals = nullptr;

inline detail::instance* pybind11_instance(const Object* object) {
  return reinterpret_cast<detail::instance*>(object->instance());
}

inline detail::type_info* registration_of(const Type* type) {
  return static_cast<detail::type_info*>(type->registration);
}

// Our classes use no pybind11 buffer, which leaves its data pointer free to lead back to the Type.
inline Type* type_of(const detail::type_info* info) {
  auto* type = info->get_buffer ? nullptr : static_cast<Type*>(info->get_buffer_data);
  return type && type->layout_version == kLayoutVersion ? type : nullptr;
}

// The Object in one C++ base of an instance, or null if that base is hand-written. It fills in the two members that
// pybind11 leaves zero when it makes an instance itself.
inline Object* object_in(const detail::value_and_holder& part) {
  Type* type = type_of(part.type);
  if (!type) return nullptr;
  auto* object = reinterpret_cast<Object*>(part.vh);
  if (object->is_embedded) return object;
  object->own_links().self = as_python(part.inst);
  object->own_links().type = type;
  return object;
}

}  // namespace bwrt
