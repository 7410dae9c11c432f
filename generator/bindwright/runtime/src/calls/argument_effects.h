// What a call does to its arguments, apart from reading them.
#pragma once

#include "calls/loaded_arguments.h"
#include "objects/object.h"
#include "tables/overload.h"

namespace bwrt {

// Before the call: invalidates what was borrowed from those that it changes, moves from or destroys.
void invalidate_changed_arguments(const LoadedArguments& loaded);

// Before the call: keeps alive what C++ may store. `self` is the object of a method, or null.
void keep_stored_arguments(const Overload& overload, const LoadedArguments& loaded, Object* self);

// After the call: copies changes back into Python's collections, and empties the wrappers of what has gone.
void update_arguments(const LoadedArguments& loaded);

}  // namespace bwrt
