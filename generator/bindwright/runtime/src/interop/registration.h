// Making classes that pybind11 accepts as its own, so that hand-written modules take and return them.
#pragma once

#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// Makes the class as an attribute of `scope`, and sets `type.python`. `buffer` may be null.
void register_class(Type& type, PyObject* scope, const char* name, PyBufferProcs* buffer);

}  // namespace bwrt
