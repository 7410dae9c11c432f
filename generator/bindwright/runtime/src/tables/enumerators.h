// The Python members of C++ enums.
#pragma once

#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// A new reference to the member with this value. One is made if no enumerator has it.
PyObject* enum_to_python(Type* type, long long value);

}  // namespace bwrt
