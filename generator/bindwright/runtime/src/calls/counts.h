// The parameters that say how long a buffer is.
#pragma once

#include "calls/loaded_arguments.h"
#include "conversion/frame.h"

namespace bwrt {

// Checks each count that has a value against its buffers, and sets the others from their length.
bool fill_counts(LoadedArguments& loaded, Frame& frame);

}  // namespace bwrt
