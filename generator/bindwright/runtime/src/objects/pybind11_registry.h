// pybind11's registry of instances, in which a hand-written module looks for the wrapper of a pointer that it returns.
// An entry costs as much as the rest of a wrapper. So only those that own a value on the heap or have state in Python
// get one, and init_instance() makes a borrower for the rest.
#pragma once

#include "objects/object.h"

namespace bwrt {

void enter_pybind11_registry(Object* object);
void leave_pybind11_registry(Object* object);

}  // namespace bwrt
