// A pin remembers that a keeper was given the address of something that Python itself could free or move: an element
// of a container, or an object that it can give away. Keeping that alive is then not enough.
//
// A pin is only a suspicion. Before anything is refused, the keeper is searched to see that it still has the address.
#pragma once

#include <functional>

#include "objects/memory.h"
#include "objects/object.h"
#include "python/api.h"

namespace bwrt {

// Does nothing unless `kept` needs a pin.
void pin(Object* keeper, PyObject* kept);

// Nothing says when a keeper drops a pointer, so this drops the needless pins each time that they have doubled.
// It is for before a call has pinned anything, since the call has yet to store those pointers.
void sweep_pins();

// Which pins count, of those on a piece of memory.
enum class Reach {
  Itself,  // pointers into that very memory
  Beyond,  // pointers to what it owns elsewhere
  Either,
};

struct PinSearch {
  std::function<bool(const void* word)> ignores_word;  // if set: pointers that are stored there do not matter
  std::function<bool(Object* keeper)> ignores_keeper;  // likewise
};

// The top of a tree that still points there, or null.
Object* find_pinner(Memory memory, Reach reach, const PinSearch& search = {});

[[noreturn]] void raise_pinned(const Object* pinner);

}  // namespace bwrt
