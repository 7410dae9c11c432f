// Making the wrapper for a C++ object, and tying it to what that object may point into.
#pragma once

#include <bindwright/table.h>

#include "conversion/cast_options.h"
#include "objects/object.h"
#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// Returns a wrapper that the object has already, if one will do.
PyObject* wrap_borrowed(Type* type, void* value, const CastOptions& options);

// The same, for a value that needs nothing but its lender.
PyObject* wrap_lent(Type* type, void* value, Object* lender, bool read_only);

PyObject* wrap_owned(Type* type, void* value, const CastOptions& options, Deleter deleter = nullptr);

// A wrapper that has no value yet, and remembers how its strings are to be cast.
Object* new_wrapper_for(Type* type, const CastOptions& options);

// The most derived class that is bound, of those that the object is. `value` is adjusted to point to that.
Type* most_derived(Type* type, void*& value);

// Makes an object that owns its value keep alive what it may point into.
void keep_sources(Object* object, const CastOptions& options);

}  // namespace bwrt
