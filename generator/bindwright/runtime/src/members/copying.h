// Copying objects from Python.
#pragma once

#include "python/api.h"

namespace bwrt {

// Gives the class `__copy__` and `__deepcopy__`.
void add_copy_methods(PyTypeObject* python);

// For _values.py: a copy of a borrowed object, or else the argument itself.
PyObject* copy_if_borrowed(PyObject*, PyObject* python);

// assign_in_place(), for _values.py.
PyObject* assign_in_place_function(PyObject*, PyObject* arguments);

}  // namespace bwrt
