#include "objects/invariants.h"

#include <cstdio>
#include <cstdlib>

#include "objects/addresses.h"
#include "objects/rooms.h"

namespace bwrt {
namespace {

bool holder_agrees(const Object* object) {
  return !object->value || (object->state == ObjectState::Alive && object->holder.get() == object->value);
}

bool can_be_found(const Object* object) {
  if (!object->value) return true;
  if (object->is_in_room()) return wrapper_around(object->value) == object;
  const AddressEntry& entry = object->links().address_entry;
  return entry.address == object->value && entry.object == object && *entry.link_to_this == &entry;
}

bool control_block_is_right(const Object* object) {
  if (!object->value) return true;
  bool needs_one = object->is_in_room() ? object->room_users != 0 : !object->is_borrowed();
  return needs_one == (object->holder.use_count() > 0);
}

bool is_in_its_tree(const Object* object) {
  const Links& links = object->links();
  if (links.first_borrower && links.first_borrower->owner() != object) return false;
  if (!links.owner) return !links.root && !links.depth;
  const Links& above = links.owner->links();
  const Object* listed = links.previous_borrower ? links.previous_borrower->next_borrower() : above.first_borrower;
  return listed == object && !links.owner->is_being_freed() && links.depth == above.depth + 1 &&
         links.root == (above.root ? above.root : links.owner);
}

bool overrider_agrees(const Object* object) {
  if (object->overrider()) return object->overrider()->bw_object == object;
  return object->ownership != Ownership::GivenAway || !object->value;
}

bool exports_have_a_value(const Object* object) { return object->value || !object->links().buffer_exports; }

bool shared_links_are_empty(const Object* object) {
  const Links& links = object->links();
  bool is_empty = !links.owner && !links.first_borrower && !links.extra && !links.contract && !links.cpp_users;
  return !object->shares_links || (is_empty && !links.address_entry.address && !links.pybind11_entry);
}

}  // namespace

void abort_unless_invariants_hold(const Object* object) {
  int number = 0;
  for (auto holds : {holder_agrees, can_be_found, control_block_is_right, is_in_its_tree, overrider_agrees,
                     exports_have_a_value, shared_links_are_empty}) {
    ++number;
    if (holds(object)) continue;
    std::fprintf(stderr, "bindwright: a %s breaks invariant %d of objects/object.h\n", object->type()->name(), number);
    std::abort();
  }
}

}  // namespace bwrt
