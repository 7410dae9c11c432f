// The Python descriptors that stand for C++ fields and variables.
#pragma once

#include "calls/function.h"
#include "python/api.h"

namespace bwrt {

// Must run before new_property().
void create_property_types();

// A new reference. `setter` is null if the value cannot be assigned.
PyObject* new_property(Function* getter, Function* setter, bool is_static);

}  // namespace bwrt
