// Before memory is freed or moved, every wrapper of it is made to raise instead of dangle.
// A memoryview or NumPy array cannot be made to, so each of these raises BufferError if one is in the way.
#pragma once

#include <bindwright/table.h>

#include <utility>
#include <vector>

#include "objects/object.h"
#include "tables/type.h"

namespace bwrt {

[[noreturn]] void raise_exported();

// Invalidating a wrapper can release its owner and so run any code. These stay alive until the work is done.
class StrongReferences {
 public:
  StrongReferences() = default;
  explicit StrongReferences(std::vector<Object*> objects) : objects_(std::move(objects)) {
    for (Object* object : objects_) Py_INCREF(object->self());
  }
  StrongReferences(const StrongReferences&) = delete;
  ~StrongReferences() {
    for (Object* object : objects_) Py_DECREF(object->self());
  }
  void add(Object* object) {
    objects_.push_back(object);
    Py_INCREF(object->self());
  }
  auto begin() const { return objects_.begin(); }
  auto end() const { return objects_.end(); }
  std::size_t size() const { return objects_.size(); }
  const std::vector<Object*>& all() const { return objects_; }

 private:
  std::vector<Object*> objects_;
};

// Invalidates these wrappers and all that is borrowed from them. If it raises, it has invalidated none.
void invalidate_wrappers(std::vector<Object*> objects);

inline void invalidate_wrapper(Object* object) { invalidate_wrappers({object}); }

// Invalidates all that is borrowed from this wrapper.
void invalidate_borrowers(Object* object);

// Adds the wrappers that a change to the object may leave dangling: all that it has lent, through this wrapper, except
// its members. Those stay where they are, but what they have lent is added in turn.
void add_all_but_members(Object* object, std::vector<Object*>& found);

// For an object that C++ is about to change: invalidates those, through any of its wrappers. It raises ValueError if
// a call that is under way is using one.
void invalidate_before_mutation(Object* object);

// Raises BufferError if a buffer uses the container's memory.
void refuse_if_exported(const Type& type, void* container);

}  // namespace bwrt
