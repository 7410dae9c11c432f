// Checks the invariants that objects/object.h lists.
#pragma once

#include "objects/object.h"
#include "objects/sanitizer.h"

namespace bwrt {

void abort_unless_invariants_hold(const Object* object);

// Called around each change to a wrapper's value or owner. It costs nothing in an ordinary build.
inline void check_invariants(const Object* object) {
  if constexpr (kChecksInvariants) abort_unless_invariants_hold(object);
}

}  // namespace bwrt
