// Taking, sharing and giving up the ownership of C++ objects.
#include "object.h"

namespace bwrt {

int live_callbacks = 0;
int calls_away = 0;
int destructors_running = 0;
thread_local bool in_destructor = false;

namespace {

void detach_overrider(Object* object) {
  Overrider* overrider = object->overrider();
  if (!overrider) return;
  overrider->bw_object = nullptr;
  object->extra->overrider = nullptr;
  --live_callbacks;
}

// A destructor may call Python, which must neither see an exception that is in flight nor throw one into it.
__attribute__((noinline)) void drop_near_callbacks(std::shared_ptr<void>& owner) {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  ++destructors_running;
  bool was_in_destructor = std::exchange(in_destructor, true);
  {
    Unlocked unlocked(may_deadlock());
    owner.reset();
  }
  in_destructor = was_in_destructor;
  --destructors_running;
  PyErr_Restore(type, value, traceback);
}

void drop(std::shared_ptr<void>& owner) {
  live_callbacks&& owner.use_count() ? drop_near_callbacks(owner) : owner.reset();
}

}  // namespace

void raise_unusable(const Object* object) {
  const char* reason = "was moved to C++";
  if (object->fate == Fate::Unborn) reason = "was never initialised; call its __init__";
  if (object->fate == Fate::Closed) reason = "is null or closed";
  if (object->fate == Fate::Expired) reason = "is no longer valid: what it was borrowed from has changed or gone";
  raise(PyExc_ValueError, "this %s %s", Py_TYPE(object->self)->tp_name, reason);
}

void* upcast_slowly(Type* from, void* value, Type* to) {
  for (const Base& base : from->bases) {
    if (void* found = upcast(base.type, base.upcast(value), to)) return found;
  }
  return nullptr;
}

void adopt(Object* object, void* value, Deleter deleter) {
  Type* type = object->type;
  if (type->can(opShare) && !deleter) {
    std::shared_ptr<void> owner;
    type->run(opShare, slot_of(value), slot_of(&owner));
    hold_shared(object, value, owner);
  } else if (Deleter destroy = deleter ? deleter : type->destroy) {
    hold_owned(object, value, value, destroy);
  } else {
    hold_borrowed(object, value);
  }
}

void destroy_value(Object* object, Fate fate) {
  std::shared_ptr<void> owner = let_go(object, fate);
  if (object->extra) {
    detach_overrider(object);
    drop(object->extra->deferred);
  }
  drop(owner);
}

// The C++ object goes first: its destructor may use what it keeps and what it borrowed.
void finalize(Object* object) {
  // C++ shares the object, and may go on using what it was given.
  if (object->keeps_any() && object->value && held(object).use_count() > 1) bequeath_kept(object);
  destroy_value(object, Fate::Closed);
  if (object->extra) {
    release_kept(object);
    delete std::exchange(object->extra, nullptr);
  }
  if (object->owner) leave_owner(object);
}

void close(Object* object) {
  if (object->ownership == Ownership::GivenAway) raise(PyExc_ValueError, "C++ owns this object now");
  expire_lent(object);
  refuse_if_exported(object->type, object->value);
  if (object->pins || calls_away) {
    // C++ may still reach it, so it is deleted with its wrapper.
    if (object->fate == Fate::Alive) object->more().deferred = let_go(object, Fate::Closed);
    return;
  }
  finalize(object);
}

void hand_over(Object* object) {
  expire_lent(object);
  set_deleting(object, false);
  if (object->overrider()) {
    object->ownership = Ownership::GivenAway;
    Py_INCREF(object->self);
    return;
  }
  for (Object* view : wrappers_of(object->type, object->value)) {
    if (view != object) expire(view);
  }
  let_go(object, Fate::Moved);
}

void ReleaseWrapper::operator()(void*) const {
  if (!python_is_usable()) return;
  Gil gil;
  --object->pins;
  --object->shares;
  Py_DECREF(object->self);
}

std::shared_ptr<void> share_with_cpp(Object* object) {
  bool has_python_state = Py_TYPE(object->self) != object->type->python || object->keeps_any() || object->owner;
  if (held(object).use_count() && !has_python_state) return held(object);
  ++object->pins;
  ++object->shares;
  Py_INCREF(object->self);
  return std::shared_ptr<void>(object->value, ReleaseWrapper{object});
}

Overrider::~Overrider() {
  if ((!bw_object && !bw_life_support) || !python_is_usable()) return;
  Gil gil;
  if (Object* object = bw_object) {
    detach_overrider(object);
    guarded<int>([&] { return expire_lent(object), 0; }, -1);
    if (object->ownership == Ownership::GivenAway) {
      let_go(object, Fate::Expired);
      Py_DECREF(object->self);
    } else if (!bw_life_support && object->fate == Fate::Alive) {
      // C++ deleted an object that it was only lent.
      if (object->ownership == Ownership::Owned) set_deleting(object, false);
      let_go(object, Fate::Expired);
    }
  }
  drop_life_support(bw_life_support);
}

}  // namespace bwrt
