// Loading numbers, characters and enums.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "python/api.h"
#include "python/integers.h"
#include "tables/type.h"

namespace bwrt {

bool load_bool(PyObject* python, Slot& slot, Frame& frame);
bool load_char(const Type& type, PyObject* python, Slot& slot, Frame& frame);
bool load_int(const Type& type, PyObject* python, Slot& slot, Frame& frame);
bool load_float(const Type& type, PyObject* python, Slot& slot, Frame& frame);
bool load_wide(const Type& type, PyObject* python, Slot& slot, Frame& frame);
bool load_long_float(const Type& type, PyObject* python, Slot& slot, Frame& frame);
bool load_slice(PyObject* python, Slot& slot, Frame& frame);
bool load_enum(Type& type, PyObject* python, Slot& slot, Frame& frame);

// The usual case of load_int(), for the paths where speed counts. False means only that load_int() has to decide.
BW_INLINE bool load_small_int(const Type& type, PyObject* python, Slot& slot) {
  return PyLong_CheckExact(python) && small_int(python, slot.i) && fits(type, slot.i);
}

}  // namespace bwrt
