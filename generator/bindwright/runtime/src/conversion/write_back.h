// A Python collection is copied for C++. If C++ may change the copy, the changes are copied back after the call.
#pragma once

#include <bindwright/table.h>

#include "python/api.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {

inline bool needs_write_back(const Use& use) {
  return use.is(UseFlag::Ref | UseFlag::Ptr | UseFlag::Buffer) && !use.is(UseFlag::Const | UseFlag::InOut);
}

inline bool can_write_back(PyObject* python) {
  return PyList_Check(python) || PyDict_Check(python) || PySet_Check(python);
}

// `use` is of a container or a buffer. This does nothing if `python` was not copied, or C++ could not change it.
void write_back(const Use& use, PyObject* python, Slot slot);

// Moves the value of `written` into `given`, which it was copied from. Returns false if that cannot be done.
bool assign_in_place(PyObject* given, PyObject* written);

}  // namespace bwrt
