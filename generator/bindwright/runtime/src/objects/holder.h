// Putting a value into a wrapper, and taking it out. The smart_holder is kept as hand-written modules expect it.
#pragma once

#include <bindwright/table.h>

#include <memory>

#include "objects/object.h"

namespace bwrt {

void hold_borrowed(Object* object, void* value);

// For a value that has been constructed in the wrapper's room.
void hold_in_room(Object* object);

// `deleter` is called on `payload`, which is the value itself, one of its bases, or a smart pointer that owns it.
void hold_owned(Object* object, void* value, void* payload, Deleter deleter);

void hold_shared(Object* object, void* value, const std::shared_ptr<void>& owner);

// Moves from the pybind11::smart_holder of an object that a hand-written module returned.
void hold_foreign(Object* object, void* smart_holder);

// Takes ownership of a new value in the way that its type calls for. One that Python cannot delete is borrowed.
void adopt(Object* object, void* value, Deleter deleter = nullptr);

// Makes a wrapper a borrowed one, of the value at that address. It must not be deleting the value that it has.
void borrow_instead(Object* object, void* value);

// An owner of a value that is not borrowed.
const std::shared_ptr<void>& shared_value(Object* object);

// Whether C++ has a shared_ptr to a value that the wrapper owns or shares.
bool has_other_owners(const Object* object);

// Whether Python is the only owner, so that C++ may take the value.
bool can_hand_over(Object* object);

// Says whether the holder of an owned value on the heap deletes it.
void set_deleting(Object* object, bool deleting);

// Empties the wrapper, which then raises for the reason `state`. The value lives until the result is dropped.
std::shared_ptr<void> release_value(Object* object, ObjectState state);

}  // namespace bwrt
