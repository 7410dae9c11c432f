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
  for (Object* object : FewWrappers(value)) {
    if (object->ownership != Ownership::GivenAway) continue;
    // A Python subclass's object comes home, with the reference that C++ held.
    object->ownership = Ownership::Owned;
    set_deleting(object, true);
    return object->self;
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
  Ref python(object->self);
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
    return wrap_borrowed(type, value, borrowed);
  }
  if (options.policy == CastPolicy::Borrow) return wrap_borrowed(type, value, options);
  if (options.policy != CastPolicy::Take) {
    bool moves = options.policy == CastPolicy::Move && type->can(Operation::Move);
    if (!moves && !type->can(Operation::Copy)) return wrap_borrowed(type, value, options);
    value = type->run(moves ? Operation::Move : Operation::Copy, slot_of(value)).p;
  }
  CastOptions owned = options;
  owned.read_only = false;
  return wrap_owned(type, value, owned);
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
  Ref python(object->self);
  hold_owned(object, target, smart_pointer, type.destroy);
  object->ensure_extra().smart_pointer = smart_pointer;
  object->extra->smart_pointer_type = &type;
  object->read_only = pointee.is(UseFlag::Const);
  if (object->type->is(TypeFlag::Points) || options.depends) keep_sources(object, options);
  return python.release();
}

PyObject* shared_to_python(const Type& type, void* value, const CastOptions& options) {
  std::shared_ptr<void> owner;
  void* target = type.run(Operation::Share, slot_of(value), slot_of(&owner)).p;
  if (!target) Py_RETURN_NONE;
  bool read_only = type.parts[0].is(UseFlag::Const);
  Type* pointee = most_derived(type.parts[0].type, target);
  for (Object* object : wrappers_of(pointee, target)) {
    bool owns = !object->is_borrowed() && is_subtype(object->type, pointee);
    if (owns && (object->read_only == read_only || object->overrider())) return Py_NewRef(object->self);
  }
  Object* object = new_wrapper_for(pointee, options);
  Ref python(object->self);
  hold_shared(object, target, owner);
  object->read_only = read_only;
  // A new object may point at the arguments it was made from. One that C++ shares is C++'s to look after.
  if ((pointee->is(TypeFlag::Points) || options.depends) && was_sole_owner(owner, options))
    keep_sources(object, options);
  return python.release();
}

PyObject* copy_of(Object* object) {
  if (!object->type->can(Operation::Copy) || object->overrider()) {
    raise(PyExc_TypeError, "%s cannot be copied", Py_TYPE(object->self)->tp_name);
  }
  CastOptions options;
  // A copy of a handle borrows from where the handle does.
  if (object->type->is(TypeFlag::Handle) && !object->keeps_any()) options.lender = object->owner;
  std::vector<Ref> sources;
  if (!options.lender) collect_kept(object, sources);
  Ref copy(wrap_owned(object->type, object->type->run(Operation::Copy, slot_of(usable(object))).p, options));
  for (const Ref& source : sources) keep_with_wrapper(sole_object(copy), source);
  return copy.release();
}

}  // namespace bwrt
