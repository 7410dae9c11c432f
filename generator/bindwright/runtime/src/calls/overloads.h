// Choosing among a function's overloads by the general path.
#pragma once

#include "calls/arguments.h"
#include "calls/function.h"
#include "objects/object.h"
#include "python/api.h"

namespace bwrt {

// Calls the first overload that matches in the strictest pass, or raises TypeError. `target` is for a constructor.
PyObject* resolve_and_call(Function* function, const Arguments& arguments, Object* target = nullptr);

// Constructs `target` as C++ would from `{items...}`, which is a tuple. Returns false if no constructor matches.
bool try_braces(Function* constructors, PyObject* items, Object* target);

}  // namespace bwrt
