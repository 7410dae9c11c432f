// The way from C++ to the parts of the runtime that are written in Python.
#pragma once

#include "python/api.h"
#include "python/reference.h"

namespace bwrt {

// The generated package. It is null until the first import.
extern PyObject* package;

// Calls a function of runtime/python/, named as `_part.function`. `format` is Py_BuildValue's, for a tuple.
// `function` must be a string literal: the lookup is cached by its address.
Ref support(const char* function, const char* format, ...);

}  // namespace bwrt
