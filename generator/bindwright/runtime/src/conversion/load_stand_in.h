// Loading what C would also take for a pointer to a struct.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "python/api.h"
#include "tables/use.h"

namespace bwrt {

// A struct that begins with the one that is wanted, or an open Python file for a `FILE*`.
bool load_stand_in(const Use& use, PyObject* python, Slot& slot, Frame& frame);

}  // namespace bwrt
