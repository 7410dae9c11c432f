#include "lifetimes/borrowing.h"

#include <utility>
#include <vector>

#include "lifetimes/keeping.h"
#include "python/api.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Whether this is a step like `node = node.next()`. Such a walk holds its start, and not every node on the way.
bool is_step_of_walk(const Object* from, const Object* to) {
  if (from->keeps_any() || from->type->is(TypeFlag::Mutates)) return false;
  if (from->is_borrowed()) return are_related(from->type, to->type);
  return !to->is_borrowed() && from->type->is(TypeFlag::Handle) && to->type->is(TypeFlag::Handle);
}

}  // namespace

void lend(Object* lender, Object* borrower) {
  if (lender->owner && is_step_of_walk(lender, borrower)) lender = lender->owner;
  if (lender->depth >= kMaxBorrowDepth) {
    // The lender will not be the owner, so one that has a value of its own has to be kept some other way.
    if (!lender->is_borrowed() && borrower->is_borrowed()) {
      keep_with_wrapper(borrower, lender->self);
    }
    lender = lender->owner;
  }
  if (borrower->type->is(TypeFlag::Iteration)) lender->has_lent_iteration = true;
  borrower->owner = lender;
  borrower->depth = lender->depth + 1;
  borrower->previous_borrower = nullptr;
  borrower->next_borrower = lender->first_borrower;
  if (lender->first_borrower) lender->first_borrower->previous_borrower = borrower;
  lender->first_borrower = borrower;
  Py_INCREF(lender->self);
  track(borrower);
}

void leave_owner(Object* object) {
  Object* owner = std::exchange(object->owner, nullptr);
  Object*& link_to_object =
      object->previous_borrower ? object->previous_borrower->next_borrower : owner->first_borrower;
  link_to_object = object->next_borrower;
  if (object->next_borrower) object->next_borrower->previous_borrower = object->previous_borrower;
  object->depth = 0;
  Py_DECREF(owner->self);
}

void change_owner(Object* object, Object* owner) {
  for (Object* above = owner; above; above = above->owner) {
    if (above == object) return;
  }
  // Its old owner may go, and run any code, but only once the tree is whole again.
  Ref old_owner = object->owner ? share(object->owner->self) : Ref();
  if (object->owner) leave_owner(object);
  lend(owner, object);
  // Its borrowers are now at another depth.
  std::vector<Object*> borrowers;
  for (Object* next = object->first_borrower; next; next = next->next_borrower) borrowers.push_back(next);
  for (Object* borrower : borrowers) {
    if (!borrower->is_being_freed()) change_owner(borrower, object);
  }
}

Object* root_of(Object* object) {
  while (object->owner) object = object->owner;
  return object;
}

}  // namespace bwrt
