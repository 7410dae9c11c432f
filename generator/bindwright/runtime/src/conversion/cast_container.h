// Casting a container to a list, dict or set of Python's own.
#pragma once

#include "conversion/cast_options.h"
#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// The options apply to its elements, so with Borrow the objects in the result are live.
PyObject* container_to_python(const Type& type, void* value, const CastOptions& options);

Ref key_to_python(const Use& use, Slot key, CastOptions options);

}  // namespace bwrt
