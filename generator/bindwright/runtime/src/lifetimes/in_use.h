// The arguments of calls that are under way. Python can run in the middle of one, and must not free or move them.
#pragma once

#include <vector>

#include "objects/object.h"
#include "python/calls_under_way.h"

namespace bwrt {

// The wrappers among the call's arguments, and among the items of its lists and tuples.
std::vector<Object*> objects_given_to(const InterruptedCall& call);

// The same for all calls that are under way, apart from any of this thread's that is running C++ now.
std::vector<Object*> objects_in_use();

[[noreturn]] void raise_in_use(const Object* object);

// Raises if one of these is in use, or if something that is borrowed from one is.
void refuse_if_in_use(const std::vector<Object*>& objects);

}  // namespace bwrt
