// What pybind11 calls when a hand-written module handles an object of one of our classes.
#pragma once

#include "objects/pybind11_internals.h"

namespace bwrt {

// The module returns one. `existing_holder` is null unless it came in a smart pointer.
void init_instance(Instance* instance, const void* existing_holder);

// pybind11 frees an instance of a class that derives from ours.
void dealloc_part(detail::value_and_holder& part);

// The module is about to take one as a unique_ptr.
py::trampoline_self_life_support* before_foreign_move(void* value);

}  // namespace bwrt
