// Loading optionals, variants and tuples.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "python/api.h"
#include "tables/type.h"
#include "tables/use.h"

namespace bwrt {

bool load_optional(const Use& use, PyObject* python, Slot& slot, Frame& frame);

// Takes the alternative that matches in the strictest pass, and the first of those.
bool load_variant(const Type& type, PyObject* python, Slot& slot, Frame& frame);

bool load_tuple(const Type& type, PyObject* python, Slot& slot, Frame& frame);

}  // namespace bwrt
