#include "lifetimes/element_watch.h"

#include <unordered_set>
#include <vector>

#include "lifetimes/borrowing.h"
#include "lifetimes/in_use.h"
#include "objects/elements.h"
#include "objects/addresses.h"
#include "tables/walk.h"

namespace bwrt {
namespace {

std::unordered_set<void*> elements_in(const Object* view) {
  std::vector<void*> elements = element_objects(*view->type(), view->value);
  return {elements.begin(), elements.end()};
}

}  // namespace

ElementWatch::ElementWatch(Object* view) : view_(view) {
  const Type& type = *view->type();
  if (!type.is(TypeFlag::Fixed)) refuse_if_exported(type, view->value);
  if (stores_elements(view) && type.can(Operation::Each)) {
    std::vector<Object*> lost;
    std::unordered_set<Object*> watched;
    for (void* element : element_objects(type, view->value)) {
      for (Object* wrapper : wrappers_of(object_part(type).type, element)) {
        if (!wrapper->is_borrowed() || !watched.insert(wrapper).second) continue;
        elements_.add(wrapper);
        add_all_but_members(wrapper, lost);
      }
    }
    for (Object* twin : wrappers_of(&type, view->value)) {
      for (Object* borrower : borrowers_of(twin)) {
        if (!watched.count(borrower) && borrower->type() != &type) lost.push_back(borrower);
      }
    }
    refuse_if_in_use(lost);
    invalidate_wrappers(lost);
  }
  surroundings_.begin(view);
}

void ElementWatch::finish() {
  if (elements_.size() && view_->value) {
    std::unordered_set<void*> remaining = elements_in(view_);
    std::vector<Object*> lost;
    for (Object* element : elements_) {
      if (element->is_borrowed() && !remaining.count(element->value)) lost.push_back(element);
    }
    invalidate_wrappers(lost);
  }
  surroundings_.finish();
}

}  // namespace bwrt
