// A value that Python overwrites or erases lives on in its wrapper, as it would had it left a list.
#pragma once

#include "objects/object.h"

namespace bwrt {

enum class Transport {
  Copy,  // the original stays whole
  Move,
};

// Whether the value can be put on the heap, and be deleted from there.
bool can_detach(const Type& type);

// Gives a borrowed wrapper a value of its own, which is made from the one that it stands for. The wrappers of its parts
// follow where they can, and are invalidated where they cannot. So do any other wrappers of the same value.
void detach(Object* object, Transport transport);

// Makes a borrowed wrapper the owner of its value, which a unique_ptr has just released.
void detach_pointee(Object* object);

// For a borrowed value that has been moved to another address.
void follow_move(Object* object, void* address);

// Takes a value out of its room, so that C++ can delete it. Returns false if something may point to it.
bool move_to_heap(Object* object);

}  // namespace bwrt
