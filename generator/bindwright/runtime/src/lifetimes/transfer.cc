#include "lifetimes/transfer.h"

#include "lifetimes/invalidation.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "python/api.h"
#include "python/gil.h"

namespace bwrt {

void hand_over(Object* object) {
  invalidate_borrowers(object);
  set_deleting(object, false);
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
