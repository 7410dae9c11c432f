// Casting a function's result, on the terms that its flags give.
#pragma once

#include <bindwright/table.h>

#include <vector>

#include "objects/object.h"
#include "python/api.h"
#include "python/reference.h"
#include "tables/overload.h"

namespace bwrt {

// `lender` and `sources` are what the result may point into, as in CastOptions.
PyObject* result_to_python(const Overload& overload, Slot result, Object* lender = nullptr,
                           const std::vector<Ref>* sources = nullptr);

}  // namespace bwrt
