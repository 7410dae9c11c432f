#include "lifetimes/borrowing.h"

#include <utility>
#include <vector>

#include "lifetimes/keeping.h"
#include "objects/elements.h"
#include "objects/invariants.h"
#include "objects/state.h"
#include "python/api.h"
#include "tables/kinds.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Whether a change to the lender, or to the container that it is in, has to be able to find the borrower.
bool must_stay_below(const Object* lender, const Object* borrower) {
  if (lender->type()->is(TypeFlag::Mutates) || lender->contains(borrower->value)) return true;
  return borrower->is_replaceable || stores_elements(lender) || stores_elements(lender->owner());
}

// Whether this is a step like `node = node.next()`. Such a walk holds its start, and not every node on the way.
bool is_step_of_walk(const Object* from, const Object* to) {
  bool is_alike = from->is_borrowed()
                      ? are_related(from->type(), to->type())
                      : !to->is_borrowed() && from->type()->is(TypeFlag::Handle) && to->type()->is(TypeFlag::Handle);
  return is_alike && !from->keeps_any() && !must_stay_below(from, to);
}

BW_NOINLINE Object* owner_to_be(Object* lender, Object* borrower) {
  if (is_step_of_walk(lender, borrower)) lender = lender->owner();
  while (lender->links().depth >= kDepthOfLongWalk && !must_stay_below(lender, borrower)) {
    // The lender will not be the owner, so one that has a value of its own has to be kept some other way.
    if (!lender->is_borrowed() && borrower->is_borrowed()) keep_with_wrapper(borrower, lender->self());
    lender->own_links().has_lent_to_sibling = true;
    lender = lender->owner();
  }
  return lender;
}

BW_INLINE void place_below_owner(Links& links) {
  links.depth = links.owner ? links.owner->links().depth + 1 : 0;
  links.root = links.owner ? root_of(links.owner) : nullptr;
}

BW_NOINLINE void place_descendants(Object* top) {
  std::vector<Object*> waiting{top};
  while (!waiting.empty()) {
    Object* lender = waiting.back();
    waiting.pop_back();
    for (Object* next = lender->first_borrower(); next; next = next->next_borrower()) {
      place_below_owner(next->own_links());
      waiting.push_back(next);
    }
  }
}

BW_INLINE void join_owner(Object* owner, Object* borrower) {
  Links &above = owner->own_links(), &links = borrower->own_links();
  if (links.type->is(TypeFlag::Iteration)) above.has_lent_iteration = true;
  links.owner = owner;
  place_below_owner(links);
  links.previous_borrower = nullptr;
  links.next_borrower = above.first_borrower;
  if (above.first_borrower) above.first_borrower->own_links().previous_borrower = borrower;
  above.first_borrower = borrower;
  if (links.first_borrower) place_descendants(borrower);
  Py_INCREF(owner->self());
  // What can be in no cycle cannot lead its borrowers into one.
  if (!owner->instance()->lacks_gc_header) track(borrower);
  check_invariants(borrower);
}

}  // namespace

void lend(Object* lender, Object* borrower) {
  join_owner(lender->owner() ? owner_to_be(lender, borrower) : lender, borrower);
}

void leave_owner(Object* object) {
  check_invariants(object);
  Links& links = object->own_links();
  Object* owner = std::exchange(links.owner, nullptr);
  Object*& link_to_object =
      links.previous_borrower ? links.previous_borrower->own_links().next_borrower : owner->own_links().first_borrower;
  link_to_object = links.next_borrower;
  if (links.next_borrower) links.next_borrower->own_links().previous_borrower = links.previous_borrower;
  place_below_owner(links);
  if (links.first_borrower) place_descendants(object);
  Py_DECREF(owner->self());
}

void change_owner(Object* object, Object* owner) {
  for (Object* above = owner; above; above = above->owner()) {
    if (above == object) return;
  }
  // Its old owner may go, and run any code, but only once the tree is whole again.
  Ref old_owner = object->owner() ? share(object->owner()->self()) : Ref();
  if (object->owner()) leave_owner(object);
  ++process->graph_version;
  join_owner(owner, object);
}

std::vector<Object*> borrowers_of(const Object* lender) {
  std::vector<Object*> lent;
  for (Object* next = lender->first_borrower(); next; next = next->next_borrower()) {
    if (next->value && !next->is_being_freed()) lent.push_back(next);
  }
  return lent;
}

void add_descendants(const Object* lender, std::vector<Object*>& found) {
  for (std::size_t done = found.size();; lender = found[done++]) {
    for (Object* next = lender->first_borrower(); next; next = next->next_borrower()) {
      if (next->value && !next->is_being_freed()) found.push_back(next);
    }
    if (done == found.size()) return;
  }
}

bool is_member_of(const Object* part, const Object* whole) {
  return whole->type()->kind == TableKind::Class && !part->is_replaceable && whole->contains(part->value);
}

bool stores_elements(const Object* container) {
  return is_container(container->type()->kind) && !element_of(*container->type()).is(UseFlag::Ptr);
}

}  // namespace bwrt
