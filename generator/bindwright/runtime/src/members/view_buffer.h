// The buffer protocol of a view whose numbers lie side by side, through which NumPy shares its memory.
#pragma once

#include "python/api.h"

namespace bwrt {

extern PyBufferProcs view_buffer;

}  // namespace bwrt
