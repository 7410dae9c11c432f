// Putting a value into a wrapper, and taking it out. The smart_holder is kept as hand-written modules expect it.
#pragma once

#include <bindwright/table.h>

#include <memory>

#include "objects/object.h"

namespace bwrt {

void hold_borrowed(Object* object, void* value);

// `deleter` is called on `payload`, which is the value itself, one of its bases, or a smart pointer that owns it.
void hold_owned(Object* object, void* value, void* payload, Deleter deleter);

void hold_shared(Object* object, void* value, const std::shared_ptr<void>& owner);

// Moves from the pybind11::smart_holder of an object that a hand-written module returned.
void hold_foreign(Object* object, void* smart_holder);

// Takes ownership of a new value in the way that its type calls for. One that Python cannot delete is borrowed.
void adopt(Object* object, void* value, Deleter deleter = nullptr);

// The holder's own pointer. Its use count is 0 for a borrowed value, and 1 if nothing else shares the value.
const std::shared_ptr<void>& holder_pointer(Object* object);

// Whether Python is the only owner, so that C++ may take the value.
bool can_hand_over(Object* object);

// Says whether the holder of an owned value deletes it.
void set_deleting(Object* object, bool deleting);

// Empties the wrapper, which then raises for the reason `state`. The value lives until the result is dropped.
std::shared_ptr<void> release_value(Object* object, ObjectState state);

// Deletes an Overrider's `bw_life_support`, which is set if a hand-written module took the object.
void drop_life_support(void* life_support);

}  // namespace bwrt
