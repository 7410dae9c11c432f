// Copying objects from Python.
#pragma once

#include "python/api.h"

namespace bwrt {

// Gives the class `__copy__` and `__deepcopy__`.
void add_copy_methods(PyTypeObject* python);

// For _values.py: a copy of a borrowed object, or else the argument itself.
PyObject* copy_if_borrowed(PyObject*, PyObject* python);

}  // namespace bwrt
