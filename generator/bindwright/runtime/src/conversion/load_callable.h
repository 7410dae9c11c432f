// Loading Python callables.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "python/api.h"
#include "tables/use.h"

namespace bwrt {

// As a std::function, or the like.
bool load_function(const Use& use, PyObject* python, Slot& slot, Frame& frame);

// As a C function pointer. The slot points to a variable that holds it.
bool load_function_pointer(const Use& use, PyObject* python, Slot& slot, Frame& frame);

// As the `void*` that goes with a C callback.
bool load_callable(const Use& use, PyObject* python, Slot& slot, Frame& frame);

}  // namespace bwrt
