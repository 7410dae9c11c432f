// What pybind11's own functions do for an instance. None of this is on a fast path.
#pragma once

#include <cstddef>

#include "objects/object.h"
#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// It is slower than new_wrapper(), but works for Python subclasses too.
PyObject* new_instance(PyTypeObject* type);
void free_instance(PyObject* instance);

// An instance has one part for each C++ class that its Python class derives from separately.
std::size_t count_parts(PyObject* instance);
std::size_t part_of(const Object* object);
bool have_same_parts(PyTypeObject* one, PyTypeObject* other);

// Null if that part's class is hand-written.
Object* object_in_part(PyObject* instance, std::size_t part);

template <class Visit>
void for_each_object(PyObject* instance, Visit visit) {
  if (Object* object = sole_object(instance)) {
    visit(object);
    return;
  }
  for (std::size_t part = 0, count = count_parts(instance); part < count; ++part) {
    if (Object* object = object_in_part(instance, part)) visit(object);
  }
}

// Lets sole_object() find it, if the instance has no other part.
void mark_if_sole(Object* object);

// Lets a hand-written module find the wrapper by this address.
void register_address(void* address, Object* object);
void deregister_address(void* address, Object* object);

// The C++ object in an instance of a hand-written class that derives from `type`.
void* foreign_pointer(PyObject* instance, Type* type);

// Keeps `kept` alive for as long as an instance of a hand-written class.
void keep_in_foreign(PyObject* instance, PyObject* kept);

// Lets go of what hand-written modules have had the instance keep alive.
void drop_kept_by_foreign(PyObject* instance);

// Deletes an Overrider's `bw_life_support`, which is set if a hand-written module took the object.
void drop_life_support(void* life_support);

}  // namespace bwrt
