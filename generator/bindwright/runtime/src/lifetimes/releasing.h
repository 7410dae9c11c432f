// Keeping an argument in a way that can end, and ending it.
#pragma once

#include "objects/memory.h"
#include "objects/object.h"
#include "python/api.h"

namespace bwrt {

enum class Hold {
  UntilUndone,  // by undo_keeping(), once for each time that it was kept
  WhileFound,   // for as long as the keeper's fields point into it
  IfFound,      // for good, if the next search finds that they do
};

// As keep_alive(). `argument` is the memory of `kept` that C++ was given. Returns whether this is a new entry.
bool keep_argument(Object* keeper, PyObject* kept, Memory argument, Hold hold);

void undo_keeping(Object* keeper, Memory argument);

// Lets go of what the keeper's fields no longer point into. A search takes time in proportion to the keeper's size,
// so a large one is searched only every so many calls. `has_kept` says that this call gave it something to keep.
void release_unused(Object* keeper, bool has_kept);

// If so, release_unused() would have nothing to do.
bool keeps_nothing(Object* keeper);

}  // namespace bwrt
