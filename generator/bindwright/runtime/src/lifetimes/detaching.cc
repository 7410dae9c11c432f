#include "lifetimes/detaching.h"

#include <unordered_map>
#include <vector>

#include "lifetimes/borrowing.h"
#include "lifetimes/destruction.h"
#include "lifetimes/invalidation.h"
#include "lifetimes/keeping.h"
#include "objects/elements.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Where each element of a container was, and where it is in the container that was made from that one.
std::unordered_map<void*, void*> trace_elements(const Type& type, void* from, void* to, Transport transport) {
  std::unordered_map<void*, void*> traced;
  if (!is_container(type.kind) || !type.can(Operation::Each)) return traced;
  std::vector<void*> after = element_objects(type, to);
  if (transport == Transport::Move) {
    // A container that hands its elements over leaves them where they are.
    for (void* element : after) traced[element] = element;
  } else if (type.kind == TableKind::Sequence) {
    std::vector<void*> before = element_objects(type, from);
    for (std::size_t index = 0; index < before.size() && index < after.size(); ++index) {
      traced[before[index]] = after[index];
    }
  }
  return traced;
}

// The object has its new value already, and `from` is its old one.
void relocate_borrowers(Object* object, void* from, Transport transport) {
  if (!object->first_borrower()) return;
  Memory old_memory(from, object->type()->size);
  std::unordered_map<void*, void*> elements = trace_elements(*object->type(), from, object->value, transport);
  for (Object* borrower : StrongReferences(borrowers_of(object))) {
    void *old_address = borrower->value, *new_address = nullptr;
    if (old_memory.contains(old_address)) {
      new_address = static_cast<char*>(object->value) + (static_cast<char*>(old_address) - old_memory.start);
    } else if (auto element = elements.find(old_address); element != elements.end()) {
      new_address = element->second;
    }
    if (!new_address || !borrower->is_borrowed()) {
      invalidate_wrapper(borrower);
    } else if (new_address != old_address) {
      borrow_instead(borrower, new_address);
      relocate_borrowers(borrower, old_address, transport);
    }
  }
}

bool may_point_elsewhere(const Type& type) {
  if (type.is(TypeFlag::Points)) return true;
  auto may_point = [](const Use& part) { return part.is(UseFlag::Ptr) || may_point_elsewhere(*part.type); };
  return std::any_of(type.parts.begin(), type.parts.end(), may_point);
}

// What it points to is kept by the top of the tree that it leaves.
void leave_tree(Object* object) {
  if (!object->owner()) return;
  if (may_point_elsewhere(*object->type())) keep_with_wrapper(object, root_of(object)->self());
  leave_owner(object);
}

void* transported(const Object* object, Transport transport) {
  return object->type()
      ->run(transport == Transport::Copy ? Operation::Copy : Operation::Move, slot_of(object->value))
      .p;
}

// Its other wrappers, such as a read-only one, are borrowed from it from now on.
void take_twins_along(Object* object, const StrongReferences& twins, void* from, Transport transport) {
  for (Object* twin : twins) {
    if (twin == object || !twin->is_borrowed() || twin->value != from) continue;
    borrow_instead(twin, object->value);
    relocate_borrowers(twin, from, transport);
    change_owner(twin, object);
  }
}

}  // namespace

bool can_detach(const Type& type) { return type.can(Operation::Move) && type.destroy; }

void detach(Object* object, Transport transport) {
  void* from = object->value;
  StrongReferences twins(wrappers_of(object->type(), from));
  void* own = transported(object, transport);
  release_value(object, ObjectState::Invalidated);
  adopt(object, own);
  object->is_replaceable = object->is_on_loan = false;
  relocate_borrowers(object, from, transport);
  leave_tree(object);
  take_twins_along(object, twins, from, transport);
}

void detach_pointee(Object* object) {
  void* value = object->value;
  StrongReferences twins(wrappers_of(object->type(), value));
  release_value(object, ObjectState::Invalidated);
  adopt(object, value);
  object->is_replaceable = object->is_on_loan = false;
  leave_tree(object);
  for (Object* twin : twins) {
    if (twin->value && twin->is_borrowed()) change_owner(twin, object);
  }
}

void follow_move(Object* object, void* address) {
  void* from = object->value;
  borrow_instead(object, address);
  relocate_borrowers(object, from, Transport::Move);
}

bool move_to_heap(Object* object) {
  if (!can_detach(*object->type()) || object->links().cpp_users || has_other_owners(object)) return false;
  void* from = object->value;
  void* own = transported(object, Transport::Move);
  destroy_value(object, ObjectState::Moved);
  adopt(object, own);
  relocate_borrowers(object, from, Transport::Move);
  return true;
}

}  // namespace bwrt
