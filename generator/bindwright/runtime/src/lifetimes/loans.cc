#include "lifetimes/loans.h"

#include <cstdlib>
#include <cstring>
#include <new>
#include <utility>
#include <vector>

#include "lifetimes/borrowing.h"
#include "lifetimes/detaching.h"
#include "lifetimes/invalidation.h"
#include "lifetimes/keeping.h"
#include "objects/elements.h"
#include "objects/holder.h"
#include "python/capsules.h"
#include "tables/slots.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

bool can_give_its_block(const Object* view) {
  const Type& type = *view->type();
  bool is_vector = type.is(TypeFlag::Standard) && type.can(Operation::Resize);
  return is_vector && !view->read_only && can_detach(type);
}

// The view reads and writes the copy too, if it can be made to.
void point_at_copy(Object* view, Memory copy) {
  Type& type = *view->type();
  if (type.kind == TableKind::Span) {
    Slot elements = slot_of(copy.start);
    elements.n = type.run(Operation::Size, slot_of(view->value)).i;
    void* span = type.run(Operation::Make, elements).p;
    release_value(view, ObjectState::Invalidated);
    adopt(view, span);
  } else if (type.is(TypeFlag::Fixed) && copy.size == type.size) {
    borrow_instead(view, const_cast<char*>(copy.start));
  }
}

char* new_mirror(Object* view, Memory numbers) {
  auto* copy = static_cast<char*>(std::malloc(numbers.size));
  if (!copy) throw std::bad_alloc();
  keep_with_wrapper(view, capsule_owning(copy, std::free));
  std::memcpy(copy, numbers.start, numbers.size);
  std::string as_copied = view->read_only ? std::string() : std::string(numbers.start, numbers.size);
  auto* original = const_cast<char*>(numbers.start);
  root_of(view)->ensure_extra().mirrors.push_back({share(view->self()), original, copy, std::move(as_copied)});
  point_at_copy(view, {copy, numbers.size});
  return copy;
}

// C++ may have written to the original meanwhile, so only the numbers that Python changed go back.
void write_back(const Mirror& mirror) {
  const Object* view = sole_object(mirror.view);
  if (!view->value) return;
  bool has_stayed = view->type()->is(TypeFlag::Fixed);
  Memory now = elements_of(*view->type(), view->value);
  if (!has_stayed && (now.start != mirror.original || now.size < mirror.as_copied.size())) return;
  if (!std::memcmp(mirror.original, mirror.as_copied.data(), mirror.as_copied.size())) {
    if (!mirror.as_copied.empty()) std::memcpy(mirror.original, mirror.copy, mirror.as_copied.size());
    return;
  }
  std::size_t size = view->type()->parts[0].type->size;
  for (std::size_t at = 0; at < mirror.as_copied.size(); at += size) {
    if (std::memcmp(mirror.copy + at, &mirror.as_copied[at], size))
      std::memcpy(mirror.original + at, mirror.copy + at, size);
  }
}

void take_block(Object* view) {
  Type& type = *view->type();
  Slot original = slot_of(view->value);
  detach(view, Transport::Move);
  Memory numbers = elements_of(type, view->value);
  type.run(Operation::Resize, original, type.run(Operation::Size, slot_of(view->value)));
  if (numbers.size) std::memcpy(type.run(Operation::Data, original).p, numbers.start, numbers.size);
}

// A view that NumPy uses goes on by itself.
void outlive_loan(Object* view) {
  view->is_on_loan = false;
  if (can_give_its_block(view)) return take_block(view);
  if (!view->type()->is(TypeFlag::Fixed)) {
    // The array has the copy, and the view has nothing that it could show.
    view->own_links().buffer_exports = 0;
    process->exported_views.erase(view);
    release_value(view, ObjectState::Invalidated);
  }
  if (view->owner()) leave_owner(view);
}

}  // namespace

void* numbers_to_export(Object* view) {
  Memory numbers = elements_of(*view->type(), view->value);
  Object* argument = root_of(view);
  if (!argument->is_on_loan || can_give_its_block(view) || !numbers.size) return const_cast<char*>(numbers.start);
  for (const Mirror& mirror : argument->ensure_extra().mirrors) {
    if (mirror.view == view->self()) return mirror.copy;
  }
  return new_mirror(view, numbers);
}

void end_loan(Object* argument) {
  // Python may have given it a value of its own, by erasing it from its container.
  if (!argument->is_on_loan) return;
  argument->is_on_loan = false;
  std::vector<Mirror> mirrors = argument->extra() ? std::move(argument->extra()->mirrors) : std::vector<Mirror>();
  for (const Mirror& mirror : mirrors) write_back(mirror);
  std::vector<Object*> wrappers{argument};
  if (!process->exported_views.empty()) add_descendants(argument, wrappers);
  bool is_exported = argument->links().buffer_exports;
  for (Object* wrapper : StrongReferences(wrappers)) {
    if (wrapper->links().buffer_exports) outlive_loan(wrapper);
  }
  if (!is_exported) invalidate_wrapper(argument);
}

}  // namespace bwrt
