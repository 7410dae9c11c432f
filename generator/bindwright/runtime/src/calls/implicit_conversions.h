// C++'s implicit conversions, which are calls to conversion operators and converting constructors.
#pragma once

#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// What the hook `convert_implicitly` points to.
PyObject* try_implicit_conversions(Type* type, PyObject* python);

}  // namespace bwrt
