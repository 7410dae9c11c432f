// This also defines table.h's invalidate_at().
#include "lifetimes/invalidation.h"

#include <algorithm>
#include <optional>
#include <utility>
#include <vector>

#include "lifetimes/borrowing.h"
#include "lifetimes/destruction.h"
#include "lifetimes/keeping.h"
#include "objects/activity.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "python/api.h"
#include "python/errors.h"
#include "python/gil.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

std::vector<Object*> borrowers_of(const Object* object) {
  std::vector<Object*> lent;
  for (Object* next = object->first_borrower; next; next = next->next_borrower) {
    if (next->value && !next->is_being_freed()) lent.push_back(next);
  }
  return lent;
}

bool is_member_of(const Object* part, const Object* whole) {
  return whole->type->kind == TableKind::Class && !part->is_replaceable && whole->contains(part->value);
}

// A member stays where it is, though what it holds may not.
void invalidate_all_but_members(Object* lender) {
  if (lender->buffer_exports && !lender->type->is(TypeFlag::Fixed)) raise_exported();
  for (Object* borrower : StrongReferences(borrowers_of(lender))) {
    if (is_member_of(borrower, lender)) {
      invalidate_all_but_members(borrower);
    } else {
      invalidate_wrapper(borrower);
    }
  }
}

// An element that leaves its container lives on in its wrapper, as it would had it left a list.
bool detach(Object* object) {
  Type* type = object->type;
  if (!object->is_borrowed() || object->read_only || !type->can(Operation::Move) || !type->destroy) return false;
  invalidate_borrowers(object);
  void* moved = type->run(Operation::Move, slot_of(object->value)).p;
  release_value(object, ObjectState::Invalidated);
  adopt(object, moved);
  if (!object->owner) return true;
  if (type->is(TypeFlag::Points)) keep_with_wrapper(object, root_of(object)->self);
  leave_owner(object);
  return true;
}

// Whether the value may have wrappers that go with it. What a pointer points to does not.
bool stores_objects(const Use& use) { return can_have_wrappers(use.kind) && !use.is(UseFlag::Ptr); }

// Visits the parts that the value owns, if any can have wrappers.
template <class Visit>
void for_each_owned_part(const Use& use, Slot value, Visit visit) {
  const Type& type = *use.type;
  if (use.kind == TableKind::Function || use.kind == TableKind::Span || type.is(TypeFlag::Weak)) return;
  if (std::none_of(type.parts.begin(), type.parts.end(), stores_objects)) return;
  if (is_smart_pointer(use.kind)) {
    visit(type.parts[0], type.run(Operation::Get, value));
  } else if (type.can(Operation::Each)) {
    walk(type, value.p, [&](int part, Slot item) { visit(type.parts[part], item); });
  }
}

// The usual case, which is worth finding without allocating.
bool has_nothing_to_invalidate(Object* object) {
  if (object->first_borrower || object->buffer_exports || object->depth >= kMaxBorrowDepth) return false;
  return wrappers_at(object->value, nullptr, 0) == 1;
}

}  // namespace

void raise_exported() {
  raise(PyExc_BufferError, "a NumPy array or memoryview still uses this memory; delete or copy it first");
}

void invalidate_wrapper(Object* object) {
  if (object->buffer_exports) raise_exported();
  invalidate_borrowers(object);
  if (object->ownership != Ownership::GivenAway) destroy_value(object, ObjectState::Invalidated);
}

void invalidate_borrowers(Object* object) {
  if (!object->first_borrower) return;
  for (Object* borrower : StrongReferences(borrowers_of(object))) invalidate_wrapper(borrower);
}

void invalidate_before_mutation(Object* object) {
  if (has_nothing_to_invalidate(object)) return;
  for (Object* view : StrongReferences(wrappers_of(object->type, object->value))) {
    invalidate_all_but_members(view);
    if (view->depth < kMaxBorrowDepth) continue;
    // At this depth its borrowers were made its siblings, and cannot be told from the real ones.
    for (Object* sibling : StrongReferences(borrowers_of(view->owner))) {
      if (sibling != view && sibling != object) invalidate_wrapper(sibling);
    }
  }
}

void invalidate_at(const void* address) {
  std::optional<Gil> gil;
  if (activity.unfinished_calls && !PyGILState_Check()) gil.emplace();
  for (Object* object : FewWrappers(address)) {
    if (object->first_borrower || object->buffer_exports) return invalidate_before_mutation(object);
  }
}

void refuse_if_exported(const Type* type, const void* address) {
  if (!activity.buffer_exports) return;
  for (Object* view : wrappers_of(type, address)) {
    if (view->buffer_exports) raise_exported();
  }
}

void invalidate_value(const Use& use, Slot value, Change change) {
  if (!stores_objects(use) || !value.p) return;
  if (is_smart_pointer(use.kind)) {
    if (change == Change::Moved) return;
    // A shared pointee has wrappers that own it, and those are left alone below.
    change = Change::Destroyed;
  }
  Change change_to_parts = change == Change::Moved ? Change::Moved : Change::Destroyed;
  for_each_owned_part(use, value, [&](const Use& part, Slot item) { invalidate_value(part, item, change_to_parts); });
  StrongReferences views(wrappers_of(use.type, value.p));
  bool may_detach = change == Change::Overwritten && use.kind == TableKind::Class && views.size() == 1;
  for (Object* view : views) {
    if (!view->is_borrowed()) continue;
    if (!may_detach || !detach(view)) invalidate_wrapper(view);
  }
}

void invalidate_contents(const Use& use, Slot value) {
  if (!stores_objects(use) || !value.p) return;
  Change change = is_container(use.kind) ? Change::Overwritten : Change::Destroyed;
  if (!use.type->is(TypeFlag::Fixed)) refuse_if_exported(use.type, value.p);
  for_each_owned_part(use, value, [&](const Use& part, Slot item) { invalidate_value(part, item, change); });
  for (Object* view : StrongReferences(wrappers_of(use.type, value.p))) invalidate_all_but_members(view);
}

}  // namespace bwrt
