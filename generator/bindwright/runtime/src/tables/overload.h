// One C++ function, parsed from its row.
#pragma once

#include <bindwright/table.h>

#include <vector>

#include "python/api.h"
#include "tables/flags.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {

// The fast path keeps its slots and strings on the stack, so it takes only functions within these limits.
constexpr std::size_t kFastPathSlots = 10;
constexpr int kFastPathStrings = 3;

struct Overload {
  Thunk thunk = nullptr;
  CallFlags flags;
  std::size_t min_arguments = 0, max_arguments = 0;  // how many Python may pass
  bool is_simple = false;            // the fast path can call it: it needs no temporaries and no lifetime work
  bool is_simple_when_idle = false;  // it can too, if the objects have lent nothing and keep nothing
  bool changes_arguments = false;    // it may move their storage, or take them over
  bool releases = false;             // it may let go of something that was kept
  bool takes_ownership = false;      // loading an argument may take it away from Python
  bool updates_arguments = false;    // it may invalidate or use up an argument, or has to write one back
  bool has_counts = false;
  bool has_outputs = false;
  bool has_strings = false;           // a parameter is a std::string
  bool returns_plain_borrow = false;  // a reference or pointer to an object that `self` lends, and no more than that
  bool makes_overrider = false;       // it constructs what stands behind a Python subclass
  // What the thunk finds in slot 0's `n` when no argument is left out: the number of parameters, or a field's offset.
  std::size_t count_or_offset = 0;
  std::vector<Use> params;  // parameter N travels in slot N + 1
  Use result;
  PyObject* name = nullptr;  // interned
  int position = 0;          // among all the overloads of its name

  // Whether it has at least one of these flags.
  bool is(CallFlags any) const { return flags.has_any(any); }
  bool has_self() const { return !params.empty() && params[0].is(UseFlag::Self); }
  // The thunk of an iterator's `__next__` says that there are no more items by clearing the slot of `self`.
  bool is_exhausted(const Slot* slots) const { return is(CallFlag::Next) && !slots[1].p; }
  bool accepts_count(std::size_t count) const { return count <= max_arguments && count >= min_arguments; }
};

}  // namespace bwrt
