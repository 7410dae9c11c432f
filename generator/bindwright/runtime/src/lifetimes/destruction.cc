// This also defines the destructor of table.h's Overrider, through which C++ ends an object's life.
#include "lifetimes/destruction.h"

#include <bindwright/table.h>

#include <memory>
#include <utility>

#include "lifetimes/borrowing.h"
#include "lifetimes/invalidation.h"
#include "lifetimes/keeping.h"
#include "objects/activity.h"
#include "objects/holder.h"
#include "python/api.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/gil.h"
#include "objects/addresses.h"

namespace bwrt {
namespace {

void detach_overrider(Object* object) {
  Overrider* overrider = object->overrider();
  if (!overrider) return;
  overrider->bw_object = nullptr;
  object->extra->overrider = nullptr;
  --activity.live_callbacks;
}

// A destructor may call Python, which must neither see an exception that is in flight nor throw one into it.
BW_NOINLINE void drop_allowing_callbacks(std::shared_ptr<void>& owner) {
  ErrorSetAside error_in_flight;
  ++activity.running_destructors;
  bool was_in_destructor = std::exchange(in_destructor, true);
  {
    GilRelease released(may_deadlock());
    owner.reset();
  }
  in_destructor = was_in_destructor;
  --activity.running_destructors;
}

void drop(std::shared_ptr<void>& owner) {
  if (activity.live_callbacks && owner.use_count()) {
    drop_allowing_callbacks(owner);
  } else {
    owner.reset();
  }
}

}  // namespace

void destroy_value(Object* object, ObjectState state) {
  std::shared_ptr<void> owner = release_value(object, state);
  if (object->extra) {
    detach_overrider(object);
    drop(object->extra->deferred);
  }
  drop(owner);
}

// The C++ object goes first: its destructor may use what it keeps and what it borrowed.
void finalize(Object* object) {
  // C++ shares the object, and may go on using what it was given.
  if (object->keeps_any() && object->value && holder_pointer(object).use_count() > 1) keep_until_value_dies(object);
  destroy_value(object, ObjectState::Closed);
  if (object->extra) {
    release_kept(object);
    delete std::exchange(object->extra, nullptr);
  }
  if (object->owner) leave_owner(object);
}

void close_object(Object* object) {
  if (object->ownership == Ownership::GivenAway) raise(PyExc_ValueError, "C++ owns this object now");
  invalidate_borrowers(object);
  refuse_if_exported(object->type, object->value);
  if (object->cpp_users || activity.unfinished_calls) {
    // C++ may still reach it, so it is deleted with its wrapper.
    if (object->state == ObjectState::Alive) {
      object->ensure_extra().deferred = release_value(object, ObjectState::Closed);
    }
    return;
  }
  finalize(object);
}

Deleter open_deleter(const Object* object) {
  const Contract* origin = object->contract;
  if (!origin || !origin->flags.has_any(UseFlag::Deletable | UseFlag::Provisional)) return nullptr;
  return origin->deleter ? origin->deleter : origin->type->destroy;
}

void delete_object(Object* object) {
  if (!object->is_borrowed()) return close_object(object);
  Deleter deleter = open_deleter(object);
  void* pointer = upcast(object->type, object->value, object->contract->type);
  StrongReferences views(wrappers_of(object->type, object->value));
  for (Object* view : views) invalidate_borrowers(view);
  for (Object* view : views) destroy_value(view, ObjectState::Closed);
  std::shared_ptr<void> owner(pointer, deleter);
  drop(owner);
}

Overrider::~Overrider() {
  if ((!bw_object && !bw_life_support) || !python_is_usable()) return;
  Gil gil;
  if (Object* object = bw_object) {
    detach_overrider(object);
    guarded_status([&] { invalidate_borrowers(object); });
    if (object->ownership == Ownership::GivenAway) {
      release_value(object, ObjectState::Invalidated);
      Py_DECREF(object->self);
    } else if (!bw_life_support && object->state == ObjectState::Alive) {
      // C++ deleted an object that it was only lent.
      if (object->ownership == Ownership::Owned) set_deleting(object, false);
      release_value(object, ObjectState::Invalidated);
    }
  }
  drop_life_support(bw_life_support);
}

}  // namespace bwrt
