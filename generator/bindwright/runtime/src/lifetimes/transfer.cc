#include "lifetimes/transfer.h"

#include "lifetimes/invalidation.h"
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
    Py_INCREF(object->self);
    return;
  }
  for (Object* view : wrappers_of(object->type, object->value)) {
    if (view != object) invalidate_wrapper(view);
  }
  release_value(object, ObjectState::Moved);
}

void stop_owning(Object* object) {
  if (!can_hand_over(object)) return;
  set_deleting(object, false);
  if (object->overrider()) {
    object->ownership = Ownership::GivenAway;
    Py_INCREF(object->self);
    return;
  }
  void* value = object->value;
  const Contract* origin = object->contract;
  release_value(object, ObjectState::Moved);
  hold_borrowed(object, value);
  object->contract = origin;
}

void pass_to_owner(Object* object, Object* owner) {
  if (!object->value || !object->is_borrowed() || (owner && root_of(owner) == object)) return;
  // The value now outlives its wrapper, and so must what it points to.
  std::vector<Ref> needed;
  if (object->extra) {
    for (const KeptObject& entry : object->extra->kept.objects) needed.push_back(share(entry.python));
  }
  for (const Ref& python : needed) keep_alive(owner, python);
  release_kept(object);
  if (owner) change_owner(object, owner);
}

std::shared_ptr<void> share_with_cpp(Object* object) {
  bool has_python_state = Py_TYPE(object->self) != object->type->python || object->keeps_any() || object->owner;
  if (holder_pointer(object).use_count() && !has_python_state) return holder_pointer(object);
  ++object->cpp_users;
  ++object->shared_ptr_users;
  Py_INCREF(object->self);
  return std::shared_ptr<void>(object->value, ReleaseWrapper{object});
}

void ReleaseWrapper::operator()(void*) const {
  if (!python_is_usable()) return;
  Gil gil;
  --object->cpp_users;
  --object->shared_ptr_users;
  Py_DECREF(object->self);
}

}  // namespace bwrt
