// The slots of every bound class, which replace pybind11's.
#pragma once

#include "python/api.h"

namespace bwrt {

void instance_dealloc(PyObject* self);
PyObject* instance_repr(PyObject* self);
int instance_traverse(PyObject* self, visitproc visit, void* arg);
int instance_clear(PyObject* self);

}  // namespace bwrt
