// Classes that an `array` rule makes buffers of, and makes from buffers.
#pragma once

#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// A new object of `type` over the memory of a buffer. Null if `python` is none, or the class cannot be made so.
PyObject* object_over_array(Type* type, PyObject* python);

extern PyBufferProcs array_buffer;

}  // namespace bwrt
