// Loading strings. Each takes `str` and `bytes` alike.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "python/api.h"
#include "tables/type.h"
#include "tables/use.h"

namespace bwrt {

// Points the slot at the UTF-8 of a `str`, or at the contents of `bytes`.
bool load_string_view(PyObject* python, Slot& slot, Frame& frame);
bool load_c_string(const Use& use, PyObject* python, Slot& slot, Frame& frame);
bool load_string(PyObject* python, Slot& slot, Frame& frame);

// Wide strings, paths, and any other class that is made from a pointer and a size.
bool load_other_text(const Type& type, PyObject* python, Slot& slot, Frame& frame);

}  // namespace bwrt
