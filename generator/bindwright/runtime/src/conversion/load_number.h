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

// The same for an item of a list of any kind of number.
BW_INLINE bool load_usual_number(const Use& element, PyObject* python, Slot& slot) {
  if (element.kind == TableKind::Int) return load_small_int(*element.type, python, slot);
  if (element.kind != TableKind::Float || !PyFloat_CheckExact(python)) return false;
  slot.d = PyFloat_AS_DOUBLE(python);
  return __builtin_fabs(slot.d) <= __FLT_MAX__;
}

}  // namespace bwrt
