// The library's own exception classes. Each has a Python exception, which forwards to a hidden bound class.
#pragma once

#include <exception>

#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// Makes the Python exception as an attribute of `scope`. Those of its bases must exist.
void create_exception(Type& type, PyObject* scope, PyObject* name);

// Sets the error and returns true, if the exception that is being handled is of one of those classes. `error` is
// null if that is no std::exception.
bool set_library_error(std::exception* error);

}  // namespace bwrt
