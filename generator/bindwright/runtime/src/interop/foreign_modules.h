// What pybind11 calls when a hand-written module handles an object of one of our classes.
#pragma once

#include <pybind11/pybind11.h>

#include <memory>

#include "objects/pybind11_internals.h"

namespace bwrt {

// The module returns one. `existing_holder` is null unless it came in a smart pointer.
void init_instance(detail::instance* instance, const void* existing_holder);

// pybind11 frees an instance of a class that derives from ours.
void dealloc_part(detail::value_and_holder& part);

// The module is about to take one as a unique_ptr.
py::trampoline_self_life_support* before_foreign_move(void* value);

// The module is about to take one as a unique_ptr, or one that has `is_alias` set as a shared_ptr. A value in a room
// is shared from then on, and this answers so that pybind11 passes that shared_ptr on and refuses the unique_ptr.
py::memory::guarded_delete* before_foreign_sharing(const std::shared_ptr<void>& holder);

// Lets a module that was built with another version of pybind11 take objects of the class.
void add_conduit(PyTypeObject* python);

}  // namespace bwrt
