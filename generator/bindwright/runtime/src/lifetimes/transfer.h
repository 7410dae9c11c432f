// Giving C++ the ownership of an object, or a share in it.
#pragma once

#include <memory>

#include "objects/object.h"

namespace bwrt {

// C++ takes the value, which can_hand_over() must allow. The wrapper raises from now on, unless it is of a Python
// subclass: that one lives, and can be used, until C++ deletes the value.
void hand_over(Object* object);

// A shared_ptr that keeps the value alive, and the wrapper too if that has state of its own.
std::shared_ptr<void> share_with_cpp(Object* object);

// The deleter of a shared_ptr through which C++ keeps a Python object, and so its C++ object, alive.
struct ReleaseWrapper {
  void operator()(void*) const;
  Object* object;
};

}  // namespace bwrt
