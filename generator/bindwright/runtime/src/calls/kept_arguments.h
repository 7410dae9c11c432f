// Keeping the arguments that C++ may store, and letting go of them.
#pragma once

#include "calls/loaded_arguments.h"
#include "objects/object.h"
#include "tables/overload.h"

namespace bwrt {

// Before a call, or after a constructor. `own` is the object of the method or constructor, or null.
void keep_stored_arguments(const Overload& overload, LoadedArguments& loaded, Object* own);

// After the call, once its result has been tied to what that needs.
void release_arguments(const Overload& overload, const LoadedArguments& loaded, Object* own);

}  // namespace bwrt
