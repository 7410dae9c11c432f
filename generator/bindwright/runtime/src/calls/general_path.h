// Calling one overload with all that a call can need: keywords, defaults, conversions, outputs and lifetimes.
#pragma once

#include "calls/arguments.h"
#include "conversion/frame.h"
#include "objects/object.h"
#include "python/api.h"
#include "tables/overload.h"

namespace bwrt {

// Returns null, with no error set, if the arguments do not match. A constructor fills `target` in and returns None.
PyObject* try_overload(const Overload& overload, const Arguments& arguments, Frame& frame, Object* target = nullptr);

}  // namespace bwrt
