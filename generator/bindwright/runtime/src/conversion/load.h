// Python to C++, which is called loading. This chooses the loader for a kind of type.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "python/api.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {

// Every loader fills in the slot and returns true, or returns false if the value does not match. An error throws.
bool load(const Use& use, PyObject* python, Slot& slot, Frame& frame);

// For a value that has no overloads to choose among: tries each pass, and raises TypeError if none matches.
void load_or_raise(const Use& use, PyObject* python, Slot& slot, Frame& frame);

// Zero, null, or a default-constructed temporary.
void load_default(const Use& use, Slot& slot, Frame& frame);

// Turns the error that a conversion has set into a mismatch, and so returns false. KeyboardInterrupt is thrown.
bool error_as_mismatch();

// None is a null pointer, unless the Use refuses that.
inline bool load_null(const Use& use, Slot& slot) {
  slot = {};
  return !use.is(UseFlag::NonNull);
}

}  // namespace bwrt
