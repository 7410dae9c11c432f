#include "lifetimes/transfer.h"

#include <algorithm>

#include "lifetimes/invalidation.h"
#include "lifetimes/storage.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "python/api.h"
#include "python/gil.h"
#include "lifetimes/borrowing.h"
#include "lifetimes/keeping.h"

namespace bwrt {

void hand_over(Object* object) {
  invalidate_borrowers(object);
  if (!object->is_borrowed()) set_deleting(object, false);
  if (object->overrider()) {
    // The overrider's destructor drops this reference.
    object->ownership = Ownership::GivenAway;
    Py_INCREF(object->self());
    return;
  }
  for (Object* view : wrappers_of(object->type(), object->value)) {
    if (view != object) invalidate_wrapper(view);
  }
  release_value(object, ObjectState::Moved);
}

bool is_part_of_its_owner(const Object* object) {
  const Object* owner = object->is_borrowed() ? object->owner() : nullptr;
  if (!owner || !owner->value) return false;
  if (owner->contains(object->value)) return true;
  bool came_by_reference = object->contract() && object->contract()->flags.has_any(UseFlag::Ref);
  if (came_by_reference && object->contract()->flags.has_any(UseFlag::PointsInto)) return true;
  if (!owner->type()->has_storage) return false;
  constexpr std::size_t kMostToVisit = 256;
  StorageSearch search;
  search.skips = [](const Container& container) { return container.count > kMostToVisit; };
  search.run(owner);
  return std::any_of(search.blocks.begin(), search.blocks.end(), [&](const OwnedBlock& block) {
    bool holds_values = block.info.kind == Block::Array || block.info.kind == Block::Item;
    return holds_values && block.memory.contains(object->memory());
  });
}

void stop_owning(Object* object) {
  if (!can_hand_over(object) || object->is_in_room()) return;
  set_deleting(object, false);
  if (object->overrider()) {
    object->ownership = Ownership::GivenAway;
    Py_INCREF(object->self());
    return;
  }
  borrow_instead(object, object->value);
}

void pass_to_owner(Object* object, Object* owner) {
  if (!object->value || !object->is_borrowed() || (owner && root_of(owner) == object)) return;
  // The value now outlives its wrapper, and so must what it points to.
  std::vector<Ref> needed;
  if (object->extra()) {
    for (const KeptObject& entry : object->extra()->kept.objects) needed.push_back(share(entry.python));
  }
  for (const Ref& python : needed) keep_alive(owner, python);
  release_kept(object);
  if (owner) change_owner(object, owner);
}

std::shared_ptr<void> share_with_cpp(Object* object) {
  bool has_python_state = Py_TYPE(object->self()) != object->type()->python || object->keeps_any() || object->owner();
  if (!object->is_borrowed() && !has_python_state) return shared_value(object);
  // A member lasts as long as the whole does, so it is the whole that must not be closed or given away.
  Object* whole = object;
  while (whole->is_borrowed() && whole->owner() && whole->owner()->contains(whole->value)) whole = whole->owner();
  ++whole->own_links().cpp_users;
  ++whole->own_links().shared_ptr_users;
  Py_INCREF(whole->self());
  return std::shared_ptr<void>(object->value, ReleaseWrapper{whole});
}

void ReleaseWrapper::operator()(void*) const {
  if (!python_is_usable()) return;
  Gil gil;
  --object->own_links().cpp_users;
  --object->own_links().shared_ptr_users;
  Py_DECREF(object->self());
}

}  // namespace bwrt
