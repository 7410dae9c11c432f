#include "conversion/cast_object.h"

#include <bindwright/table.h>

#include <memory>
#include <vector>

#include "conversion/wrapping.h"
#include "lifetimes/keeping.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "python/errors.h"
#include "python/reference.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Python takes ownership of what a pointer points to.
PyObject* adopt_pointer(const Use& use, void* value, const CastOptions& options) {
  if (Object* object = find_wrapper_at(value, [](Object* known) { return known->ownership == Ownership::GivenAway; })) {
    // A Python subclass's object comes home, with the reference that C++ held.
    object->ownership = Ownership::Owned;
    set_deleting(object, true);
    return object->self();
  }
  void* derived_value = value;
  Type* derived = most_derived(use.type, derived_value);
  Deleter deleter = use.deleter ? use.deleter : use.type->destroy;
  CastOptions owned = options;
  owned.read_only = use.is(UseFlag::Const);
  bool deletes_as_derived =
      derived == use.type || (!use.deleter && derived->destroy && !use.type->is(TypeFlag::CustomDeleter));
  // With no deleter of its own it might become shared, and that could not be taken back.
  Deleter own_deleter = !use.deleter && use.is(UseFlag::Provisional) ? derived->destroy : use.deleter;
  if (deletes_as_derived || !deleter) return wrap_owned(derived, derived_value, owned, own_deleter);
  // Python sees the derived class, but deletes it through the pointer that C++ gave.
  Object* object = new_wrapper(derived);
  Ref python(object->self());
  hold_owned(object, derived_value, value, deleter);
  object->read_only = owned.read_only;
  if (derived->is(TypeFlag::Points) || options.depends) keep_sources(object, options);
  return python.release();
}

// Whether the shared_ptr that a function returned by value was the only one. Three exist by now: that one, the copy
// in shared_to_python(), and the holder's.
bool was_sole_owner(const std::shared_ptr<void>& copy, const CastOptions& options) {
  constexpr long kResultCopyAndHolder = 3;
  return options.policy == CastPolicy::Take && copy.use_count() == kResultCopyAndHolder;
}

PyObject* wrap_as_own(Type* type, void* value, CastOptions options) {
  options.read_only = false;
  return wrap_owned(type, value, options);
}

// A wrapper that owns the value already, or else a new one that shares it with `owner`.
Ref wrap_shared(Type* type, void* value, const std::shared_ptr<void>& owner, const CastOptions& options, bool& is_new) {
  type = most_derived(type, value);
  Object* object = find_wrapper_at(value, [&](Object* known) {
    bool owns = !known->is_borrowed() && type->python && is_subtype(known->type(), type);
    return owns && (known->read_only == options.read_only || known->overrider());
  });
  is_new = !object;
  if (object) return share(object->self());
  object = new_wrapper_for(type, options);
  Ref python(object->self());
  hold_shared(object, value, owner);
  object->read_only = options.read_only;
  return python;
}

// A plain pointer to an object that knows its own shared_ptr becomes one more owner of it.
PyObject* join_owners(Type* type, void* value, const CastOptions& options) {
  std::shared_ptr<void> owner;
  type->run(Operation::Join, slot_of(value), slot_of(&owner));
  if (!owner) return wrap_borrowed(type, value, options);
  bool is_new;
  Ref python = wrap_shared(type, value, owner, options, is_new);
  // It may point back at what it came from.
  if (is_new && type->is(TypeFlag::Points)) keep_sources(sole_object(python), options);
  return python.release();
}

}  // namespace

PyObject* object_to_python(const Use& use, void* value, const CastOptions& options) {
  Type* type = use.type;
  if (use.is(UseFlag::Ptr)) {
    if (use.is(UseFlag::Owned)) return adopt_pointer(use, value, options);
    if (type->can(Operation::Retain)) {
      type->run(Operation::Retain, slot_of(value));
      return adopt_pointer(use, value, options);
    }
    CastOptions borrowed = options;
    borrowed.read_only = use.is(UseFlag::Const);
    bool can_join = type->can(Operation::Join) && !options.is_replaceable;
    return can_join ? join_owners(type, value, borrowed) : wrap_borrowed(type, value, borrowed);
  }
  if (options.policy == CastPolicy::Borrow) return wrap_borrowed(type, value, options);
  if (options.policy != CastPolicy::Take) {
    bool moves = options.policy == CastPolicy::Move && type->can(Operation::Move);
    if (!moves && !type->can(Operation::Copy)) return wrap_borrowed(type, value, options);
    Reservation reservation(options.depends ? nullptr : type);
    return wrap_as_own(type, type->run_in(reservation.room(), moves ? Operation::Move : Operation::Copy, value),
                       options);
  }
  return wrap_as_own(type, value, options);
}

PyObject* unique_to_python(Type& type, void* value, const CastOptions& options) {
  Use pointee = type.parts[0];
  pointee.flags.add(UseFlag::Ptr);
  void* target = type.run(Operation::Get, slot_of(value)).p;
  if (!target) Py_RETURN_NONE;
  if (!options.may_move()) {
    CastOptions borrowed = options;
    borrowed.is_replaceable = true;
    return object_to_python(pointee, target, borrowed);
  }
  if (!type.is(TypeFlag::CustomDeleter)) {
    type.run(Operation::Release, slot_of(value));
    return adopt_pointer(pointee, target, options);
  }
  // The deleter may have state, so the wrapper keeps the unique_ptr itself.
  void* smart_pointer = type.run(Operation::Move, slot_of(value)).p;
  Object* object = new_wrapper(most_derived(pointee.type, target));
  Ref python(object->self());
  hold_owned(object, target, smart_pointer, type.destroy);
  object->ensure_extra().smart_pointer = smart_pointer;
  object->extra()->smart_pointer_type = &type;
  object->read_only = pointee.is(UseFlag::Const);
  if (object->type()->is(TypeFlag::Points) || options.depends) keep_sources(object, options);
  return python.release();
}

PyObject* shared_to_python(const Type& type, void* value, const CastOptions& options) {
  std::shared_ptr<void> owner;
  void* target = type.run(Operation::Share, slot_of(value), slot_of(&owner)).p;
  if (!target) Py_RETURN_NONE;
  CastOptions shared = options;
  shared.read_only = type.parts[0].is(UseFlag::Const);
  bool is_new;
  Ref python = wrap_shared(type.parts[0].type, target, owner, shared, is_new);
  // A new object may point at the arguments it was made from. One that C++ shares is C++'s to look after.
  Object* object = is_new ? sole_object(python) : nullptr;
  if (object && (object->type()->is(TypeFlag::Points) || options.depends) && was_sole_owner(owner, options)) {
    keep_sources(object, options);
  }
  return python.release();
}

PyObject* copy_of(Object* object) {
  if (!object->type()->can(Operation::Copy) || object->overrider()) {
    raise(PyExc_TypeError, "%s cannot be copied", Py_TYPE(object->self())->tp_name);
  }
  CastOptions options;
  // A copy of a handle borrows from where the handle does.
  if (object->type()->is(TypeFlag::Handle) && !object->keeps_any()) options.lender = object->owner();
  std::vector<Ref> sources;
  if (!options.lender) collect_kept(object, sources);
  Type* type = object->type();
  Reservation reservation(sources.empty() || type->is(TypeFlag::Points) ? type : nullptr);
  Ref copy(wrap_owned(type, type->run_in(reservation.room(), Operation::Copy, usable(object)), options));
  for (const Ref& source : sources) keep_with_wrapper(sole_object(copy), source);
  return copy.release();
}

}  // namespace bwrt
