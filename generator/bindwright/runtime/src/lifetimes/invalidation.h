// Before memory is freed or moved, every wrapper of it is made to raise instead of dangle.
// A memoryview or NumPy array cannot be made to, so each of these raises BufferError if one is in the way.
#pragma once

#include <bindwright/table.h>

#include <utility>
#include <vector>

#include "objects/object.h"
#include "tables/type.h"
#include "tables/use.h"

namespace bwrt {

[[noreturn]] void raise_exported();

// Invalidating a wrapper can release its owner and so run any code. These stay alive until the work is done.
class StrongReferences {
 public:
  explicit StrongReferences(std::vector<Object*> objects) : objects_(std::move(objects)) {
    for (Object* object : objects_) Py_INCREF(object->self);
  }
  StrongReferences(const StrongReferences&) = delete;
  ~StrongReferences() {
    for (Object* object : objects_) Py_DECREF(object->self);
  }
  auto begin() const { return objects_.begin(); }
  auto end() const { return objects_.end(); }
  std::size_t size() const { return objects_.size(); }

 private:
  std::vector<Object*> objects_;
};

// Invalidates the wrapper and all that is borrowed from it.
void invalidate_wrapper(Object* object);

// Invalidates all that is borrowed from this wrapper.
void invalidate_borrowers(Object* object);

// For an object that is about to change: invalidates what was borrowed from it, through any of its wrappers.
// Its own members stay where they are, so their wrappers stay valid.
void invalidate_before_mutation(Object* object);

// Raises BufferError if a buffer uses the container's memory.
void refuse_if_exported(const Type* type, const void* address);

// What is about to happen to a value.
enum class Change {
  Overwritten,  // it is assigned to or erased, so its wrapper may take the old value with it
  Moved,        // it gets another address, but what it owns through a pointer does not
  Destroyed,
};

// Invalidates the wrappers of a value and of its parts.
void invalidate_value(const Use& use, Slot value, Change change);

// Invalidates the wrappers of the parts of a value that stays where it is.
void invalidate_contents(const Use& use, Slot value);

}  // namespace bwrt
