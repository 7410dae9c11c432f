// What a call does to its arguments, apart from reading them.
#pragma once

#include <memory>
#include <vector>

#include "calls/loaded_arguments.h"
#include "lifetimes/element_watch.h"
#include "lifetimes/moving.h"
#include "objects/object.h"
#include "tables/overload.h"

namespace bwrt {

// What has to be compared before and after a call.
struct Watches {
  bool is_empty() const { return storage.empty() && elements.empty(); }
  // After the call, even if it threw.
  void finish();

  std::vector<StorageWatch> storage;
  std::vector<std::unique_ptr<ElementWatch>> elements;
};

// Before the call: invalidates what was borrowed from those that it changes, moves from or destroys.
void invalidate_changed_arguments(const LoadedArguments& loaded, Watches& watches);

// Before the call: starts to watch those whose storage it may move.
void watch_storage(const LoadedArguments& loaded, Watches& watches);

// Before the call: Python stops owning those that C++ may take over. If the call throws, a leak is the lesser harm.
void give_up_arguments(const LoadedArguments& loaded);

// After the call: those are borrowed from their new owners. `result` is the new object of a constructor.
void pass_to_adopters(const Overload& overload, const LoadedArguments& loaded, PyObject* result);

// After the call: copies changes back into Python's collections, and empties the wrappers of what has gone.
void update_arguments(const LoadedArguments& loaded);

}  // namespace bwrt
