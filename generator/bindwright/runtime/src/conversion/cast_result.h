// Casting a function's result, on the terms that its flags give.
#pragma once

#include <bindwright/table.h>

#include <vector>

#include "objects/object.h"
#include "python/api.h"
#include "python/reference.h"
#include "tables/overload.h"
#include "conversion/cast_options.h"

namespace bwrt {

// `lender` and `sources` are what the result may point into, as in CastOptions.
PyObject* result_to_python(const Overload& overload, Slot result, Object* lender = nullptr,
                           const std::vector<Ref>* sources = nullptr, bool keeps_sources = false);

// Makes `self`, which may be null, the lender as far as the contract says that it is.
void set_lender(const Overload& overload, Object* self, CastOptions& options);

// Lets a new wrapper remember the contract of the result or output that it is. Returns `result`.
PyObject* with_origin(PyObject* result, const Use& use);

}  // namespace bwrt
