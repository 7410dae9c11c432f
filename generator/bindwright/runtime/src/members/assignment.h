// Assigning to a field that holds objects. The wrappers of its old value live on with that value.
#pragma once

#include "calls/function.h"
#include "python/api.h"

namespace bwrt {

// Whether a field needs assign_objects(), and not just a call of its setter.
bool holds_objects(const Overload& getter);

// `instance` is null for a static variable. `setter` is null for a C array.
void assign_objects(Function* getter, Function* setter, PyObject* instance, PyObject* value);

}  // namespace bwrt
