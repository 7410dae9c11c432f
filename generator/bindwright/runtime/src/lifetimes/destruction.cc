// This also defines the destructor of table.h's Overrider, through which C++ ends an object's life.
#include "lifetimes/destruction.h"

#include <bindwright/table.h>

#include <memory>
#include <utility>
#include <vector>

#include "lifetimes/borrowing.h"
#include "lifetimes/callback_holders.h"
#include "lifetimes/in_use.h"
#include "lifetimes/invalidation.h"
#include "lifetimes/keeping.h"
#include "objects/activity.h"
#include "objects/holder.h"
#include "objects/pybind11_instances.h"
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
  __atomic_store_n(&overrider->bw_object, nullptr, __ATOMIC_RELAXED);  // a library's thread may be reading it
  object->extra()->overrider = nullptr;
  end_using_callback(object->self());
}

bool may_wait_when_destroyed(const Type& type) {
  return type.is(TypeFlag::DestructorWaits) || (type.is(TypeFlag::DestructorMayWait) && may_deadlock());
}

// A destructor may call Python, which must neither see an exception that is in flight nor throw one into it.
BW_NOINLINE void drop_allowing_callbacks(std::shared_ptr<void>& owner, bool may_wait) {
  if (may_wait && !python_is_usable() && calls->visiting_threads) {
    // A thread is stuck in a callback as Python exits, so joining it would never end.
    new std::shared_ptr<void>(std::move(owner));
    return;
  }
  ErrorSetAside error_in_flight;
  ++activity->running_destructors;
  bool& in_destructor = process->thread_state().in_destructor;
  bool was_in_destructor = std::exchange(in_destructor, true);
  {
    GilRelease released(may_wait);
    owner.reset();
  }
  in_destructor = was_in_destructor;
  --activity->running_destructors;
}

void drop(std::shared_ptr<void>& owner, bool may_wait) {
  if ((activity->live_callbacks || may_wait) && owner.use_count()) {
    drop_allowing_callbacks(owner, may_wait);
  } else {
    owner.reset();
  }
}

// C++ could still reach the value after it was closed, so it may have handed it to Python again.
void drop_deferred(Object* object, bool may_wait) {
  std::shared_ptr<void> deferred = std::move(object->extra()->deferred);
  std::vector<Object*> later_wrappers = wrappers_of(object->type(), deferred.get());
  if (!later_wrappers.empty()) {
    ErrorSetAside error_in_flight;
    if (guarded_status([&] { invalidate_wrappers(later_wrappers); }) < 0) {
      // NumPy still uses its memory.
      PyErr_Clear();
      new std::shared_ptr<void>(std::move(deferred));
    }
  }
  drop(deferred, may_wait);
}

}  // namespace

void destroy_value(Object* object, ObjectState state) {
  // This is asked first, because the object may itself be the last callback.
  bool may_wait = may_wait_when_destroyed(*object->type());
  std::shared_ptr<void> owner = release_value(object, state);
  if (object->extra()) {
    detach_overrider(object);
    if (object->extra()->deferred) drop_deferred(object, may_wait);
  }
  drop(owner, may_wait);
}

// The C++ object goes first: its destructor may use what it keeps and what it borrowed.
BW_NOINLINE void finalize(Object* object) {
  // C++ shares the object, and may go on using what it was given.
  if (object->keeps_any() && object->value && object->holder.use_count() > 1) keep_until_value_dies(object);
  destroy_value(object, ObjectState::Closed);
  if (object->extra()) {
    release_kept(object);
    delete std::exchange(object->own_links().extra, nullptr);
  }
  if (object->owner()) leave_owner(object);
}

void close_object(Object* object) {
  if (object->ownership == Ownership::GivenAway) raise(PyExc_ValueError, "C++ owns this object now");
  invalidate_borrowers(object);
  if (object->value) refuse_if_exported(*object->type(), object->value);
  if (object->links().cpp_users || activity->unfinished_calls) {
    // C++ may still reach it, so it is deleted with its wrapper.
    if (object->state == ObjectState::Alive) {
      object->ensure_extra().deferred = release_value(object, ObjectState::Closed);
    }
    return;
  }
  finalize(object);
}

Deleter open_deleter(const Object* object) {
  const Contract* origin = object->contract();
  if (!origin || !origin->flags.has_any(UseFlag::Deletable | UseFlag::Provisional)) return nullptr;
  return origin->deleter ? origin->deleter : origin->type->destroy;
}

void delete_object(Object* object) {
  if (!object->is_borrowed()) return close_object(object);
  Deleter deleter = open_deleter(object);
  void* pointer = upcast(object->type(), object->value, object->contract()->type);
  StrongReferences views(wrappers_of(object->type(), object->value));
  refuse_if_in_use(views.all());
  for (Object* view : views) invalidate_borrowers(view);
  for (Object* view : views) destroy_value(view, ObjectState::Closed);
  std::shared_ptr<void> owner(pointer, deleter);
  drop(owner, may_wait_when_destroyed(*object->type()));
}

Overrider::~Overrider() {
  if ((!bw_object && !bw_life_support) || !python_is_usable()) return;
  Gil gil;
  if (Object* object = bw_object) {
    bool was_given_away = object->ownership == Ownership::GivenAway;
    if (was_given_away) release_value(object, ObjectState::Invalidated);
    detach_overrider(object);
    guarded_status([&] { invalidate_borrowers(object); });
    if (was_given_away) {
      Py_DECREF(object->self());
    } else if (!bw_life_support && object->state == ObjectState::Alive) {
      // C++ deleted an object that it was only lent.
      if (object->ownership == Ownership::Owned) set_deleting(object, false);
      release_value(object, ObjectState::Invalidated);
    }
  }
  drop_life_support(bw_life_support);
}

}  // namespace bwrt
