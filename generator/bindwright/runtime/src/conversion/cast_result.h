// Casting a function's result, on the terms that its flags give.
#pragma once

#include <bindwright/table.h>

#include "conversion/cast_options.h"
#include "python/api.h"
#include "tables/overload.h"

namespace bwrt {

// The caller sets only the lender and the sources in `options`.
PyObject* result_to_python(const Overload& overload, Slot result, CastOptions options);

}  // namespace bwrt
