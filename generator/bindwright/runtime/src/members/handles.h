// What a `void*` points to, taken on the caller's word as C's cast is.
#pragma once

#include "python/api.h"

namespace bwrt {

// `cast_handle(handle, class)`: an object of that class at the handle's address, which borrows from the handle.
PyObject* cast_handle(PyObject* module, PyObject* arguments);

}  // namespace bwrt
