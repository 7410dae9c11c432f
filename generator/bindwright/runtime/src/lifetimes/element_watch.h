// C++ is given a live view by reference, and may change it in any way. This finds which of its elements stayed.
#pragma once

#include "lifetimes/invalidation.h"
#include "lifetimes/moving.h"
#include "objects/object.h"

namespace bwrt {

class ElementWatch {
 public:
  // Before the call. It invalidates what the elements have lent, and raises BufferError if NumPy uses the memory.
  explicit ElementWatch(Object* view);

  // After the call, even if it threw. It invalidates the wrappers of the elements that moved or went.
  void finish();

 private:
  Object* view_;
  StrongReferences elements_;
  SurroundingWatch surroundings_;
};

}  // namespace bwrt
