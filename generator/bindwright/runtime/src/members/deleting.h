// `module.delete(obj)` and `with obj:`.
#pragma once

#include "python/api.h"

namespace bwrt {

PyObject* delete_function(PyObject* module, PyObject* python);

// For a class that has no base. The library's own methods of these names are added later, and replace them.
void add_context_methods(PyTypeObject* python);

}  // namespace bwrt
