// C++ to Python, which is called casting. This chooses how for each kind of type.
#pragma once

#include <bindwright/table.h>

#include "conversion/cast_options.h"
#include "python/api.h"
#include "tables/use.h"

namespace bwrt {

// Like every function that casts, this returns a new reference or throws.
PyObject* to_python(const Use& use, Slot slot, const CastOptions& options);

}  // namespace bwrt
