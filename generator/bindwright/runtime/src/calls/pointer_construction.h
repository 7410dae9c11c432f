// The constructors that the Pointer API adds to a class.
#pragma once

#include "calls/arguments.h"
#include "objects/object.h"
#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// The package's `Pointer`, if it has the Pointer API.
extern PyObject* pointer_class;

// `Class(pointer)` casts, `Class(count)` makes an array, and `Class()` is null for a class that is never defined.
// Returns null, with no error set, for any other arguments.
PyObject* construct_as_pointer(Type* type, Arguments arguments);

// Views the target of a `Pointer` as a `type`.
PyObject* cast_pointer(Type* type, PyObject* pointer);

// Makes the wrapper stand for the array's current element.
void point_at(Object& object, NativeArray array);

// Raises TypeError if it is no wrapper.
Object& object_of(PyObject* python);

}  // namespace bwrt
