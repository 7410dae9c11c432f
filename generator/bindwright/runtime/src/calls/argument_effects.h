// What a call does to its arguments, apart from reading them.
#pragma once

#include <vector>

#include "calls/loaded_arguments.h"
#include "objects/object.h"
#include "tables/overload.h"
#include "lifetimes/moving.h"

namespace bwrt {

// Before the call: invalidates what was borrowed from those that it changes, moves from or destroys.
void invalidate_changed_arguments(const LoadedArguments& loaded);

// Before the call: starts to watch those whose storage it may move.
std::vector<StorageWatch> watch_storage(const LoadedArguments& loaded);

// Before the call: Python stops owning those that C++ may take over. If the call throws, a leak is the lesser harm.
void give_up_arguments(const LoadedArguments& loaded);

// After the call: those are borrowed from their new owners. `result` is the new object of a constructor.
void pass_to_adopters(const Overload& overload, const LoadedArguments& loaded, PyObject* result);

// After the call: copies changes back into Python's collections, and empties the wrappers of what has gone.
void update_arguments(const LoadedArguments& loaded);

}  // namespace bwrt
