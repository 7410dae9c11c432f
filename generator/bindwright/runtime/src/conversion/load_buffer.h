// Loading a pointer to several values. The slot's `n` takes their number.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "python/api.h"
#include "tables/use.h"

namespace bwrt {

// For numbers and `void`, the Use's type is that of an element. For others it is the vector that stores them.
bool load_buffer(const Use& use, PyObject* python, Slot& slot, Frame& frame);

// The length of a `void*` that came from C++. Any count passes, on the caller's word.
constexpr std::size_t kUnknownLength = -1;

std::size_t element_size(const Use& use);

// Room for the one number that an output points to, set to zero.
void* new_cell(const Use& use, Frame& frame);

}  // namespace bwrt
