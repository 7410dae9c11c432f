// Giving C++ the ownership of an object, or a share in it.
#pragma once

#include <memory>

#include "objects/object.h"

namespace bwrt {

// C++ takes the value, which can_hand_over() must allow. The wrapper raises from now on, unless it is of a Python
// subclass: that one lives, and can be used, until C++ deletes the value.
void hand_over(Object* object);

// Whether it is a member or an element of what lent it, and so has no allocation of its own that could be freed.
bool is_part_of_its_owner(const Object* object);

// Python will not free the value, and the wrapper goes on as a borrowed one.
void stop_owning(Object* object);

// After stop_owning(): the value lives as long as `owner`, or for good if that is null.
void pass_to_owner(Object* object, Object* owner);

// A shared_ptr that keeps the value alive, and the wrapper too if that has state of its own.
std::shared_ptr<void> share_with_cpp(Object* object);

// The deleter of a shared_ptr through which C++ keeps a Python object, and so its C++ object, alive.
struct ReleaseWrapper {
  void operator()(void*) const;
  Object* object;
};

}  // namespace bwrt
