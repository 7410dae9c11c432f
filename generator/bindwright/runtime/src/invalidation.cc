// Before memory is freed or moved, every wrapper of it is made to raise instead of dangle.
#include <algorithm>
#include <optional>

#include "convert.h"

namespace bwrt {
namespace {

[[noreturn]] void raise_exported() {
  raise(PyExc_BufferError, "a NumPy array or memoryview still uses this memory; delete or copy it first");
}

// Expiring a wrapper can release its owner and so run any code. These stay alive until the work is done.
class Pinned : public std::vector<Object*> {
 public:
  explicit Pinned(std::vector<Object*> objects) : vector(std::move(objects)) {
    for (Object* object : *this) Py_INCREF(object->self);
  }
  ~Pinned() {
    for (Object* object : *this) Py_DECREF(object->self);
  }
};

std::vector<Object*> lent_by(const Object* object) {
  std::vector<Object*> lent;
  for (Object* next = object->first_lent; next; next = next->next_lent) {
    if (next->value && Py_REFCNT(next->self)) lent.push_back(next);
  }
  return lent;
}

bool is_member_of(const Object* part, const Object* whole) {
  auto* start = static_cast<const char*>(whole->value);
  auto* address = static_cast<const char*>(part->value);
  return whole->type->kind == Kind::Class && !part->fragile && address >= start && address < start + whole->type->size;
}

void recall_from(Object* lender) {
  if (lender->exports && !lender->type->is(kFixed)) raise_exported();
  for (Object* borrower : Pinned(lent_by(lender))) {
    if (is_member_of(borrower, lender)) {
      recall_from(borrower);
    } else {
      expire(borrower);
    }
  }
}

// An element that leaves its container lives on in its wrapper, as it would had it left a list.
bool detach(Object* object) {
  Type* type = object->type;
  if (object->ownership != Ownership::Borrowed || object->read_only || !type->can(opMove) || !type->destroy)
    return false;
  expire_lent(object);
  void* moved = type->run(opMove, slot_of(object->value)).p;
  let_go(object, Fate::Expired);
  adopt(object, moved);
  if (!object->owner) return true;
  if (type->is(kPoints)) hold(object, root_of(object)->self);
  leave_owner(object);
  return true;
}

template <class Visit>
void for_each_part(const Use& use, Slot value, Visit visit) {
  const Type& type = *use.type;
  auto holds_objects = [](const Use& part) { return part.kind > Kind::Text && !part.is(kPtr); };
  if (use.kind == Kind::Function || type.is(kWeak) || std::none_of(type.parts.begin(), type.parts.end(), holds_objects))
    return;
  if (use.kind == Kind::Unique || use.kind == Kind::Shared) return visit(type.parts[0], type.run(opGet, value));
  if (use.kind == Kind::Span || !type.can(opEach)) return;
  walk(type, value.p, [&](int part, Slot item) { visit(type.parts[part], item); });
}

}  // namespace

std::vector<Object*> wrappers_of(const Type* type, const void* address) {
  std::vector<Object*> found(wrappers_at(address, nullptr, 0));
  wrappers_at(address, found.data(), found.size());
  auto is_other = [&](Object* object) { return !Py_REFCNT(object->self) || !are_related(object->type, type); };
  found.erase(std::remove_if(found.begin(), found.end(), is_other), found.end());
  return found;
}

void expire(Object* object) {
  if (object->exports) raise_exported();
  expire_lent(object);
  if (object->ownership != Ownership::GivenAway) destroy_value(object, Fate::Expired);
}

void expire_lent(Object* object) {
  if (!object->first_lent) return;
  for (Object* borrower : Pinned(lent_by(object))) expire(borrower);
}

void recall(Object* object) {
  Object* only;
  if (!object->first_lent && !object->exports && object->depth < kDeepest && wrappers_at(object->value, &only, 1) == 1)
    return;
  for (Object* view : Pinned(wrappers_of(object->type, object->value))) {
    recall_from(view);
    if (view->depth < kDeepest) continue;
    for (Object* sibling : Pinned(lent_by(view->owner))) {
      if (sibling != view && sibling != object) expire(sibling);
    }
  }
}

void invalidate_at(const void* address) {
  std::optional<Gil> gil;
  if (calls_away && !PyGILState_Check()) gil.emplace();
  for (Object* object : FewWrappers(address)) {
    if (object->first_lent || object->exports) return recall(object);
  }
}

void refuse_if_exported(const Type* type, const void* address) {
  if (!live_exports) return;
  for (Object* view : wrappers_of(type, address)) {
    if (view->exports) raise_exported();
  }
}

void invalidate(const Use& use, Slot value, Change change) {
  if (use.kind <= Kind::Text || use.is(kPtr) || !value.p) return;
  if (use.kind == Kind::Unique || use.kind == Kind::Shared) {
    if (change == Change::Moved) return;
    // A shared pointee has wrappers that own it, and those are left alone below.
    change = Change::Destroyed;
  }
  for_each_part(use, value, [&](const Use& part, Slot item) {
    invalidate(part, item, change == Change::Moved ? change : Change::Destroyed);
  });
  Pinned views(wrappers_of(use.type, value.p));
  for (Object* view : views) {
    if (view->ownership != Ownership::Borrowed) continue;
    bool leaves = change == Change::Overwritten && use.kind == Kind::Class && views.size() == 1;
    if (!leaves || !detach(view)) expire(view);
  }
}

void invalidate_contents(const Use& use, Slot value) {
  if (use.kind <= Kind::Text || use.is(kPtr) || !value.p) return;
  Change change = is_container(use.kind) ? Change::Overwritten : Change::Destroyed;
  if (!use.type->is(kFixed)) refuse_if_exported(use.type, value.p);
  for_each_part(use, value, [&](const Use& part, Slot item) { invalidate(part, item, change); });
  for (Object* view : Pinned(wrappers_of(use.type, value.p))) recall_from(view);
}

}  // namespace bwrt
