#include "lifetimes/keeping.h"

#include <utility>

#include "lifetimes/borrowing.h"
#include "lifetimes/pins.h"
#include "lifetimes/releasing.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "objects/state.h"
#include "tables/contract.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// What C++ stored in a shared object that outlived its wrapper.
struct KeptForValue {
  std::weak_ptr<void> value;
  KeptObjects kept;
};
auto& kept_for_values = *new std::vector<KeptForValue>;

// It takes the set itself, because dropping a reference can run code that changes where the set came from.
void release_all(KeptObjects kept) {
  for (const KeptObject& entry : kept) stop_keeping(entry);
}

// Nothing tells us when a shared value dies, so the list is swept each time it has doubled.
void sweep_dead_values() {
  constexpr std::size_t kFirstSweep = 16;
  static std::size_t next_sweep = kFirstSweep;
  if (kept_for_values.size() < next_sweep) return;
  for (KeptForValue& entry : std::exchange(kept_for_values, {})) {
    if (entry.value.expired()) {
      release_all(std::move(entry.kept));
    } else {
      kept_for_values.push_back(std::move(entry));
    }
  }
  next_sweep = 2 * kept_for_values.size() + kFirstSweep;
}

// Whether what a keeper lent could be in the heap memory of an object that it kept. Nothing says which object, so the
// borrower takes over the first few that are let go. Taking all would leak in a loop that replaces one.
bool may_lead_into_kept(const Object* keeper, Object* lent) {
  constexpr std::size_t kMostTakenOver = 8;
  bool is_in_a_field = lent->contract() && lent->contract()->flags.has_any(UseFlag::PointsInto);
  if (is_in_a_field || keeper->contains(lent->value)) return false;
  return !lent->extra() || lent->extra()->kept.objects.size() < kMostTakenOver;
}

}  // namespace

PyObject* anchor_of(PyObject* python) {
  Object* object = find_object(python);
  if (!object) return python;
  while (object->is_borrowed() && !object->keeps_any()) {
    if (!(object = object->owner())) return nullptr;
  }
  return object->self();
}

bool add_kept(KeptObjects& kept, KeptObject entry) {
  auto [at, is_new] = kept.insert(entry);
  if (!is_new) {
    ++at->times;
    return false;
  }
  Py_INCREF(entry.python);
  ++process->graph_version;
  if (Object* object = find_object(entry.python)) ++object->own_links().cpp_users;
  return true;
}

Ref stop_keeping(const KeptObject& entry) {
  if (Object* object = find_object(entry.python)) --object->own_links().cpp_users;
  return Ref(entry.python);
}

Ref let_go(Object* keeper, const KeptObject& entry) {
  if (keeper && keeper->value && (keeper->first_borrower() || has_twin(keeper))) {
    Memory given = entry.argument.start ? entry.argument : entry.assigned;
    for (Object* view : wrappers_of(keeper->type(), keeper->value)) {
      for (Object* lent : borrowers_of(view)) {
        if (!lent->is_borrowed()) continue;
        if (given.contains(lent->value) || may_lead_into_kept(view, lent)) keep_with_wrapper(lent, entry.python);
      }
    }
  }
  return stop_keeping(entry);
}

KeptStore& store_of(Object* keeper) {
  Object* root = keeper ? root_of(keeper) : nullptr;
  if (!root || root->is_borrowed()) return process->kept_forever;
  track(root);
  return root->ensure_extra().kept;
}

void keep_with_wrapper(Object* wrapper, PyObject* kept) {
  PyObject* anchor = anchor_of(kept);
  if (!anchor || anchor == wrapper->self()) return;
  add_kept(wrapper->ensure_extra().kept.objects, {nullptr, nullptr, anchor});
  track(wrapper);
}

void keep_alive(Object* keeper, PyObject* kept, const void* field) {
  pin(keeper, kept);
  PyObject* anchor = anchor_of(kept);
  if (!anchor || (keeper && anchor == root_of(keeper)->self())) return;
  KeptObject entry{field, field ? keeper->value : nullptr, anchor};
  if (Object* object = field ? find_object(kept) : nullptr) entry.assigned = object->memory();
  add_kept(store_of(keeper).objects, entry);
}

std::vector<PyObject*> kept_for_field(Object* keeper, const void* field) {
  std::vector<PyObject*> found;
  if (keeps_nothing(keeper)) return found;
  KeptObjects& kept = store_of(keeper).objects;
  auto at = kept.lower_bound({field, keeper->value, nullptr});
  for (; at != kept.end() && at->field == field && at->field_owner == keeper->value; ++at) found.push_back(at->python);
  return found;
}

std::vector<Ref> forget_field(Object* keeper, const void* field) {
  std::vector<Ref> forgotten;
  KeptObjects& kept = store_of(keeper).objects;
  auto at = kept.lower_bound({field, keeper->value, nullptr});
  while (at != kept.end() && at->field == field && at->field_owner == keeper->value) {
    forgotten.push_back(let_go(keeper, *at));
    at = kept.erase(at);
  }
  return forgotten;
}

void collect_kept(Object* source, std::vector<Ref>& sources) {
  if (source->extra()) {
    for (const KeptObject& entry : source->extra()->kept.objects) sources.push_back(share(entry.python));
  }
  if (!source->type()->is(TypeFlag::Points)) return;
  if (source->owner()) sources.push_back(share(source->owner()->self()));
  if (!source->is_borrowed() || (!root_of(source)->is_borrowed() && !root_of(source)->keeps_any())) return;
  // The top of its tree keeps these for it, and may let go of them while the copy still needs them.
  for (const KeptObject& entry : store_of(source).objects) {
    if (entry.argument.start && source->contains(entry.field_owner)) sources.push_back(share(entry.python));
  }
}

void keep_until_value_dies(Object* object) {
  kept_for_values.push_back({object->holder, std::exchange(object->extra()->kept, {}).objects});
  sweep_dead_values();
}

void release_kept(Object* object) {
  if (object->keeps_any()) release_all(std::exchange(object->extra()->kept, {}).objects);
}

}  // namespace bwrt
