// Choosing a template's instance with a subscript, as in `node.as_[int]()`.
#pragma once

#include "python/api.h"

namespace bwrt {

// `function[arguments]`: a function that has only the overloads of that instance.
PyObject* choose_instance(PyObject* function, PyObject* arguments);

// A bound method that can be subscripted, which Python's own cannot.
PyObject* bind_template(PyObject* function, PyObject* instance);

}  // namespace bwrt
