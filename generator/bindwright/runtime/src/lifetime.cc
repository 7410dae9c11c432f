// Keeping alive: a borrower holds its owner, and a keeper holds what C++ may have stored.
#include "object.h"

namespace bwrt {
namespace {

// What C++ stored in something that Python does not own, and so cannot see the end of.
Kept& kept_forever = *new Kept;

// What C++ stored in shared objects that outlived their wrappers.
auto& bequests = *new std::vector<std::pair<std::weak_ptr<void>, Kept>>;

// The nearest object whose life covers this one's. Null if C++ alone decides that.
PyObject* anchor_of(PyObject* python) {
  Object* object = find_object(python);
  if (!object) return python;
  while (object->ownership == Ownership::Borrowed && !object->keeps_any()) {
    if (!(object = object->owner)) return nullptr;
  }
  return object->self;
}

void insert(Kept& kept, const void* field, const void* place, PyObject* python) {
  if (!kept.emplace(field, place, python).second) return;
  Py_INCREF(python);
  if (Object* object = find_object(python)) ++object->pins;
}

Ref unpin(PyObject* python) {
  if (Object* object = find_object(python)) --object->pins;
  return Ref(python);
}

void release(Kept kept) {
  for (const auto& entry : kept) unpin(std::get<PyObject*>(entry));
}

Kept& store_of(Object* root) {
  if (root->ownership == Ownership::Borrowed) return kept_forever;
  track(root);
  return root->more().kept;
}

// A walk from node to node holds the root, not every node on the way.
bool is_step(const Object* from, const Object* to) {
  if (from->keeps_any() || from->type->is(kMutates)) return false;
  if (from->ownership == Ownership::Borrowed) return are_related(from->type, to->type);
  return to->ownership != Ownership::Borrowed && from->type->is(kHandle) && to->type->is(kHandle);
}

}  // namespace

void lend(Object* lender, Object* borrower) {
  if (lender->owner && is_step(lender, borrower)) lender = lender->owner;
  if (lender->depth >= kDeepest) {
    if (lender->ownership != Ownership::Borrowed && borrower->ownership == Ownership::Borrowed) {
      hold(borrower, lender->self);
    }
    lender = lender->owner;
  }
  borrower->owner = lender;
  borrower->depth = lender->depth + 1;
  borrower->previous_lent = nullptr;
  borrower->next_lent = lender->first_lent;
  if (lender->first_lent) lender->first_lent->previous_lent = borrower;
  lender->first_lent = borrower;
  Py_INCREF(lender->self);
  track(borrower);
}

void leave_owner(Object* object) {
  Object* owner = std::exchange(object->owner, nullptr);
  (object->previous_lent ? object->previous_lent->next_lent : owner->first_lent) = object->next_lent;
  if (object->next_lent) object->next_lent->previous_lent = object->previous_lent;
  object->depth = 0;
  Py_DECREF(owner->self);
}

Object* root_of(Object* object) {
  while (object->owner) object = object->owner;
  return object;
}

void hold(Object* holder, PyObject* kept) {
  PyObject* anchor = anchor_of(kept);
  if (!anchor || anchor == holder->self) return;
  insert(holder->more().kept, nullptr, nullptr, anchor);
  track(holder);
}

void keep(Object* keeper, PyObject* kept, const void* field) {
  PyObject* anchor = anchor_of(kept);
  if (!anchor) return;
  if (!keeper) return insert(kept_forever, nullptr, nullptr, anchor);
  Object* root = root_of(keeper);
  if (anchor != root->self) insert(store_of(root), field, field ? keeper->value : nullptr, anchor);
}

std::vector<Ref> forget_field(Object* keeper, const void* field) {
  std::vector<Ref> forgotten;
  Kept& kept = store_of(root_of(keeper));
  auto at = kept.lower_bound({field, keeper->value, nullptr});
  while (at != kept.end() && std::get<0>(*at) == field && std::get<1>(*at) == keeper->value) {
    forgotten.push_back(unpin(std::get<PyObject*>(*at)));
    at = kept.erase(at);
  }
  return forgotten;
}

// What a copy of `source` needs: what the source keeps and was lent by, but not the source.
void collect_kept(Object* source, std::vector<Ref>& sources) {
  if (source->extra) {
    for (const auto& entry : source->extra->kept) sources.push_back(share(std::get<PyObject*>(entry)));
  }
  if (source->owner && source->type->is(kPoints)) sources.push_back(share(source->owner->self));
}

void bequeath_kept(Object* object) {
  static std::size_t sweep_at = 16;
  bequests.emplace_back(held(object), std::exchange(object->extra->kept, {}));
  if (bequests.size() < sweep_at) return;
  auto all = std::exchange(bequests, {});
  for (auto& bequest : all) {
    if (bequest.first.expired()) {
      release(std::move(bequest.second));
    } else {
      bequests.push_back(std::move(bequest));
    }
  }
  sweep_at = 2 * bequests.size() + 16;
}

void release_kept(Object* object) {
  if (object->keeps_any()) release(std::exchange(object->extra->kept, {}));
}

}  // namespace bwrt
