// This also defines table.h's invalidate_at() and forget().
#include "lifetimes/invalidation.h"

#include <optional>
#include <utility>
#include <vector>

#include "lifetimes/borrowing.h"
#include "lifetimes/destruction.h"
#include "lifetimes/in_use.h"
#include "objects/addresses.h"
#include "objects/elements.h"
#include "objects/state.h"
#include "python/api.h"
#include "python/errors.h"
#include "python/gil.h"
#include "tables/kinds.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

bool has_lent_any(const Object* object) {
  const Links& links = object->links();
  return links.first_borrower || links.buffer_exports || links.has_lent_to_sibling;
}

// What it lent far down a tree was made a borrower of one of its owners, and cannot be told from the real ones.
void add_possible_borrowers(const Object* lender, const Object* spared, std::vector<Object*>& found) {
  for (const Object* step = lender; step->owner() && step->links().has_lent_to_sibling; step = step->owner()) {
    for (Object* sibling : borrowers_of(step->owner())) {
      if (sibling != step && sibling != spared && !is_member_of(sibling, step->owner())) found.push_back(sibling);
    }
  }
}

}  // namespace

void raise_exported() {
  raise(PyExc_BufferError, "a NumPy array or memoryview still uses this memory; delete or copy it first");
}

void invalidate_wrappers(std::vector<Object*> objects) {
  for (std::size_t index = 0, count = objects.size(); index < count; ++index) add_descendants(objects[index], objects);
  for (Object* object : objects) {
    if (object->links().buffer_exports) raise_exported();
  }
  StrongReferences doomed(std::move(objects));
  // A handle's destructor may use what it was borrowed from, so borrowers go first.
  for (auto next = doomed.all().rbegin(); next != doomed.all().rend(); ++next) {
    if ((*next)->ownership != Ownership::GivenAway) destroy_value(*next, ObjectState::Invalidated);
  }
}

void invalidate_borrowers(Object* object) {
  if (object->first_borrower()) invalidate_wrappers(borrowers_of(object));
}

void add_all_but_members(Object* object, std::vector<Object*>& found) {
  if (object->links().buffer_exports && !object->type()->is(TypeFlag::Fixed)) raise_exported();
  for (Object* borrower : borrowers_of(object)) {
    if (is_member_of(borrower, object)) {
      add_all_but_members(borrower, found);
    } else {
      found.push_back(borrower);
    }
  }
}

void invalidate_before_mutation(Object* object) {
  if (!has_lent_any(object) && !has_twin(object)) return;
  std::vector<Object*> lent;
  for (Object* view : wrappers_of(object->type(), object->value)) {
    add_all_but_members(view, lent);
    add_possible_borrowers(view, object, lent);
  }
  refuse_if_in_use(lent);
  invalidate_wrappers(std::move(lent));
}

void invalidate_at(const void* address) {
  std::optional<Gil> gil;
  if (activity->unfinished_calls && !PyGILState_Check()) gil.emplace();
  if (Object* object = find_wrapper_at(address, has_lent_any)) invalidate_before_mutation(object);
}

void forget(const void* address) {
  std::optional<Gil> gil;
  if (activity->unfinished_calls && !PyGILState_Check()) gil.emplace();
  std::vector<Object*> wrappers;
  find_wrapper_at(address, [&](Object* object) {
    if (object->is_borrowed()) wrappers.push_back(object);
    return false;
  });
  invalidate_wrappers(std::move(wrappers));
}

void refuse_if_exported(const Type& type, void* container) {
  if (process->exported_views.empty() || !is_container(type.kind) || !type.can(Operation::Data)) return;
  // A span that some object returned may be over the same numbers.
  Memory elements = elements_of(type, container);
  for (const Object* view : process->exported_views) {
    bool is_the_same = view->value == container && view->type() == &type;
    if (is_the_same || elements_of(*view->type(), view->value).overlaps(elements)) raise_exported();
  }
}

}  // namespace bwrt
