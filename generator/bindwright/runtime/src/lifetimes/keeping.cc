#include "lifetimes/keeping.h"

#include <utility>

#include "lifetimes/borrowing.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// What C++ stored in something that Python does not own, and so cannot see the end of.
KeptObjects& kept_forever = *new KeptObjects;

// What C++ stored in a shared object that outlived its wrapper.
struct KeptForValue {
  std::weak_ptr<void> value;
  KeptObjects kept;
};
auto& kept_for_values = *new std::vector<KeptForValue>;

// The nearest object whose life covers this one's. Null if C++ alone decides that.
PyObject* anchor_of(PyObject* python) {
  Object* object = find_object(python);
  if (!object) return python;
  while (object->is_borrowed() && !object->keeps_any()) {
    if (!(object = object->owner)) return nullptr;
  }
  return object->self;
}

void add_kept(KeptObjects& kept, KeptObject entry) {
  if (!kept.insert(entry).second) return;
  Py_INCREF(entry.python);
  if (Object* object = find_object(entry.python)) ++object->cpp_users;
}

// Undoes add_kept(), except that the caller gets the reference.
Ref stop_keeping(const KeptObject& entry) {
  if (Object* object = find_object(entry.python)) --object->cpp_users;
  return Ref(entry.python);
}

// It takes the set itself, because dropping a reference can run code that changes where the set came from.
void release_all(KeptObjects kept) {
  for (const KeptObject& entry : kept) stop_keeping(entry);
}

// Where the top of a tree of borrowers keeps things for all of them.
KeptObjects& store_of(Object* root) {
  if (root->is_borrowed()) return kept_forever;
  track(root);
  return root->ensure_extra().kept;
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

}  // namespace

void keep_with_wrapper(Object* wrapper, PyObject* kept) {
  PyObject* anchor = anchor_of(kept);
  if (!anchor || anchor == wrapper->self) return;
  add_kept(wrapper->ensure_extra().kept, {nullptr, nullptr, anchor});
  track(wrapper);
}

void keep_alive(Object* keeper, PyObject* kept, const void* field) {
  PyObject* anchor = anchor_of(kept);
  if (!anchor) return;
  if (!keeper) return add_kept(kept_forever, {nullptr, nullptr, anchor});
  Object* root = root_of(keeper);
  if (anchor != root->self) add_kept(store_of(root), {field, field ? keeper->value : nullptr, anchor});
}

std::vector<Ref> forget_field(Object* keeper, const void* field) {
  std::vector<Ref> forgotten;
  KeptObjects& kept = store_of(root_of(keeper));
  auto at = kept.lower_bound({field, keeper->value, nullptr});
  while (at != kept.end() && at->field == field && at->field_owner == keeper->value) {
    forgotten.push_back(stop_keeping(*at));
    at = kept.erase(at);
  }
  return forgotten;
}

void collect_kept(Object* source, std::vector<Ref>& sources) {
  if (source->extra) {
    for (const KeptObject& entry : source->extra->kept) sources.push_back(share(entry.python));
  }
  if (source->owner && source->type->is(TypeFlag::Points)) sources.push_back(share(source->owner->self));
}

void keep_until_value_dies(Object* object) {
  kept_for_values.push_back({holder_pointer(object), std::exchange(object->extra->kept, {})});
  sweep_dead_values();
}

void release_kept(Object* object) {
  if (object->keeps_any()) release_all(std::exchange(object->extra->kept, {}));
}

}  // namespace bwrt
