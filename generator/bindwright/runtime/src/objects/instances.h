// Making wrappers, freeing them, and finding the Object in one.
#pragma once

#include <utility>

#include "objects/object.h"
#include "objects/state.h"
#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// A new reference to a wrapper that has no value yet.
Object* new_wrapper(Type* type);

// The same, but it has a room if the class's values go in one.
Object* new_wrapper_with_room(Type* type);

// Where a thunk is to construct the wrapper's value. Null means on the heap.
BW_INLINE void* room_if_any(const Object* object) {
  return object->is_embedded && object->instance()->has_room ? object->room() : nullptr;
}

// Makes a wrapper before its value, for a thunk that can construct in a room. wrap_owned() then finds the wrapper.
class Reservation {
 public:
  // With no class, or one whose values go on the heap, nothing is reserved.
  explicit Reservation(Type* type) : object_(type && type->has_rooms ? new_wrapper_with_room(type) : nullptr) {}
  Reservation(const Reservation&) = delete;
  ~Reservation() {
    if (object_) Py_DECREF(object_->self());
  }
  void* room() const { return object_ ? object_->room() : nullptr; }

 private:
  Object* object_;
};

// Frees an embedded wrapper that no longer holds anything.
void free_wrapper(Object* object);

// The Object in any Python object, or null. With `type`, only an Object of that class or a derived one will do.
Object* find_object(PyObject* instance, const Type* type = nullptr);

}  // namespace bwrt
