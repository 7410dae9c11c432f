// Loading a pointer to several values. The slot's `n` takes their number.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "python/api.h"
#include "tables/use.h"

namespace bwrt {

// For numbers and `void`, the Use's type is that of an element. For others it is the vector that stores them.
bool load_buffer(const Use& use, PyObject* python, Slot& slot, Frame& frame);

}  // namespace bwrt
