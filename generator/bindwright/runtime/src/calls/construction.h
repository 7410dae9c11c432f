// Calling constructors.
#pragma once

#include "calls/arguments.h"
#include "objects/object.h"
#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// `Class(...)` for a bound class itself, which needs neither `__new__` nor `__init__`. It is a vectorcall.
PyObject* construct(PyObject* python, PyObject* const* args, std::size_t flagged_count, PyObject* names);

// `Class.__init__(object, ...)`, where the object may be of a Python subclass.
void initialise(Type* type, const Arguments& arguments);

// Raises unless the wrapper has yet to be given a value.
void require_uninitialised(const Object* object);

}  // namespace bwrt
