#include "lifetimes/releasing.h"

#include <vector>

#include "lifetimes/borrowing.h"
#include "lifetimes/keeping.h"
#include "lifetimes/pins.h"
#include "lifetimes/storage.h"
#include "objects/activity.h"
#include "python/reference.h"

namespace bwrt {
namespace {

// How many words and entries each call may cost, on average.
constexpr std::size_t kSearchedPerCall = 128;

// Each Hold has an address of its own, to stand in a KeptObject's `field`.
const void* tag_of(Hold hold) {
  static const char tags[3] = {};
  return &tags[static_cast<int>(hold)];
}

// Entries are filed under their keeper's address, so one that C++ may move could be taken for its successor.
bool stays_in_place(Object* keeper) {
  while (keeper->is_borrowed() && keeper->owner()) {
    if (!keeper->owner()->contains(keeper->value)) return false;
    keeper = keeper->owner();
  }
  return true;
}

// A call that is under way may have a copy of the pointer, as a loop over observers does.
bool cpp_may_be_using_it() { return activity->unfinished_calls; }

KeptObjects::iterator first_of(KeptObjects& kept, Hold hold, const void* keeper, const void* start = nullptr) {
  return kept.lower_bound({tag_of(hold), keeper, nullptr, {start, 0}});
}

bool is_of(const KeptObjects& kept, KeptObjects::iterator at, Hold hold, const void* keeper) {
  return at != kept.end() && at->field == tag_of(hold) && at->field_owner == keeper;
}

// Returns how many entries are left.
std::size_t drop_unfound(Object* keeper, Hold hold, const HeldAddresses& held, std::vector<Ref>& dropped) {
  KeptObjects& kept = store_of(keeper).objects;
  std::size_t left = 0;
  for (auto at = first_of(kept, hold, keeper->value); is_of(kept, at, hold, keeper->value);) {
    bool is_found = !held.is_complete() || held.any_in(at->argument);
    if (is_found && hold == Hold::WhileFound && stays_in_place(keeper)) {
      ++left, ++at;
      continue;
    }
    if (is_found) keep_argument(keeper, at->python, at->argument, Hold::UntilUndone);
    dropped.push_back(let_go(keeper, *at));
    at = kept.erase(at);
  }
  return left;
}

}  // namespace

bool keep_argument(Object* keeper, PyObject* kept, Memory argument, Hold hold) {
  pin(keeper, kept);
  PyObject* anchor = anchor_of(kept);
  if (!anchor || (keeper && anchor == root_of(keeper)->self())) return false;
  const void* address = keeper ? keeper->value : nullptr;
  bool may_wait = keeper && stays_in_place(keeper);
  if (!argument.size || !keeper || (!may_wait && cpp_may_be_using_it())) hold = Hold::UntilUndone;
  KeptObjects& objects = store_of(keeper).objects;
  // Each call makes a new memoryview of the same buffer.
  auto same = first_of(objects, hold, address, argument.start);
  bool is_same_buffer = PyMemoryView_Check(anchor) && is_of(objects, same, hold, address) &&
                        PyMemoryView_Check(same->python) && same->argument.contains(argument);
  if (is_same_buffer) return add_kept(objects, *same);
  return add_kept(objects, {tag_of(hold), address, anchor, argument});
}

void undo_keeping(Object* keeper, Memory argument) {
  KeptStore& store = store_of(keeper);
  KeptObjects& kept = store.objects;
  const void* address = keeper ? keeper->value : nullptr;
  auto at = first_of(kept, Hold::UntilUndone, address, argument.start);
  bool is_kept = argument.start && is_of(kept, at, Hold::UntilUndone, address) && at->argument.start == argument.start;
  if (is_kept && at->times && !--at->times) store.undone.push_back(*at);
  if (cpp_may_be_using_it()) return;
  std::vector<Ref> dropped;
  for (const KeptObject& entry : std::exchange(store.undone, {})) {
    at = kept.find(entry);
    if (at == kept.end() || at->times) continue;
    dropped.push_back(let_go(keeper, *at));
    kept.erase(at);
  }
}

void release_unused(Object* keeper, bool has_kept) {
  if (!keeper->value || keeps_nothing(keeper) || cpp_may_be_using_it()) return;
  KeptStore& store = store_of(keeper);
  auto has_any = [&](Hold hold) {
    return is_of(store.objects, first_of(store.objects, hold, keeper->value), hold, keeper->value);
  };
  if (!has_any(Hold::WhileFound) && !has_any(Hold::IfFound)) return;
  std::size_t& calls_to_skip = has_kept ? store.additions_to_skip : store.other_calls_to_skip;
  if (calls_to_skip && stays_in_place(keeper)) {
    --calls_to_skip;
    return;
  }
  // These go last, because freeing one can run any code.
  std::vector<Ref> dropped;
  HeldAddresses held(keeper);
  std::size_t left = drop_unfound(keeper, Hold::WhileFound, held, dropped);
  drop_unfound(keeper, Hold::IfFound, held, dropped);
  calls_to_skip = (held.count() + left) / kSearchedPerCall;
}

bool keeps_nothing(Object* keeper) {
  Object* root = root_of(keeper);
  return root->is_borrowed() ? store_of(nullptr).objects.empty() : !root->keeps_any();
}

}  // namespace bwrt
