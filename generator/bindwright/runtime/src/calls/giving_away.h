// A call may destroy or take over an argument that C++ is still using in some other way.
#pragma once

#include <unordered_set>

#include "calls/loaded_arguments.h"
#include "objects/object.h"

namespace bwrt {

// For an argument that the call destroys. Raises if another call is using it, or another object points to it.
void refuse_if_needed_elsewhere(Object* object, const LoadedArguments& loaded);

// The same for the objects that the call takes over. One that goes to an object lives on there, so what points to it
// is not in danger, and is made to keep that object instead.
void before_giving_away(const std::unordered_set<Object*>& objects, LoadedArguments& loaded);

// After a constructor, which has only then made the object that they went to.
void keep_for_pinners(const LoadedArguments& loaded, Object* recipient);

}  // namespace bwrt
