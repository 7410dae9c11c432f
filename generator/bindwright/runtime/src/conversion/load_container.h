// Loading sequences, spans, mappings and sets.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "python/api.h"
#include "tables/use.h"

namespace bwrt {

// A live view of the same type is passed by reference. Anything else is copied into a temporary.
bool load_container(const Use& use, PyObject* python, Slot& slot, Frame& frame);

}  // namespace bwrt
