// The slots of every bound class, which replace pybind11's.
#pragma once

#include "python/api.h"

namespace bwrt {

PyObject* instance_new(PyTypeObject* python, PyObject*, PyObject*);
void instance_dealloc(PyObject* self);
int instance_is_gc(PyObject* self);
PyObject* instance_repr(PyObject* self);
int instance_traverse(PyObject* self, visitproc visit, void* arg);
int instance_clear(PyObject* self);

// Makes assigning to `__class__` safe, for the class and those derived from it.
void guard_class_attribute(PyTypeObject* python);

}  // namespace bwrt
