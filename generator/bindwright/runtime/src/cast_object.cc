// C++ to Python: objects and smart pointers, which are wrapped.
#include "convert.h"

namespace bwrt {
namespace {

// The most derived class that is bound, of those that the object at `value` is.
Type* most_derived(Type* type, void*& value) {
  if (!type->can(opDynamic)) return type;
  Slot found = type->run(opDynamic, slot_of(value));
  auto* cpp = reinterpret_cast<const std::type_info*>(found.n);
  if (cpp == type->cpp) return type;
  if (Type* exact = find_type(*cpp)) {
    if (!is_subtype(exact, type)) return type;
    value = found.p;
    return exact;
  }
  for (auto [derived, downcast] : type->derived) {
    if (void* as_derived = downcast(value)) return most_derived(derived, value = as_derived);
  }
  return type;
}

void attach(Object* object, const Giving& giving, bool is_view) {
  Object* lender = giving.lender;
  if (lender && is_view) {
    lend(lender, object);
  } else if (lender && lender->type == object->type) {
    std::vector<Ref> inherited;
    collect_kept(lender, inherited);
    for (const Ref& kept : inherited) hold(object, kept);
  } else if (lender) {
    hold(object, lender->self);
  }
  if (!giving.sources) return;
  for (const Ref& source : *giving.sources) {
    Object* candidate = is_view && !object->owner ? find_object(source) : nullptr;
    candidate && candidate->value ? lend(candidate, object) : hold(object, source);
  }
}

Object* new_view(Type* type, const Giving& giving) {
  Object* object = new_wrapper(type);
  object->gives_bytes = giving.bytes;
  object->gives_text_keys = giving.text_keys;
  return object;
}

PyObject* adopt_pointer(const Use& use, void* value, const Giving& giving) {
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
  Giving owned = giving;
  owned.read_only = use.is(kConst);
  bool deletes_itself = derived == use.type || (!use.deleter && derived->destroy && !use.type->is(kCustomDeleter));
  if (deletes_itself || !deleter) return wrap_owned(derived, derived_value, owned, use.deleter);
  Object* object = new_wrapper(derived);
  Ref python(object->self);
  hold_owned(object, derived_value, value, deleter);
  object->read_only = owned.read_only;
  if (derived->is(kPoints)) attach(object, giving, false);
  return python.release();
}

}  // namespace

PyObject* object_to_python(const Use& use, void* value, const Giving& giving) {
  Type* type = use.type;
  if (use.is(kPtr)) {
    if (use.is(kOwned)) return adopt_pointer(use, value, giving);
    if (type->can(opRetain)) {
      type->run(opRetain, slot_of(value));
      return adopt_pointer(use, value, giving);
    }
    Giving borrowed = giving;
    borrowed.read_only = use.is(kConst);
    return wrap_borrowed(type, value, borrowed);
  }
  if (giving.mode == Mode::Borrow) return wrap_borrowed(type, value, giving);
  if (giving.mode != Mode::Take) {
    bool moves = giving.mode == Mode::Move && type->can(opMove);
    if (!moves && !type->can(opCopy)) return wrap_borrowed(type, value, giving);
    value = type->run(moves ? opMove : opCopy, slot_of(value)).p;
  }
  Giving owned = giving;
  owned.read_only = false;
  return wrap_owned(type, value, owned);
}

PyObject* unique_to_python(Type& type, void* value, const Giving& giving) {
  Use pointee = type.parts[0];
  pointee.flags |= kPtr;
  void* target = type.run(opGet, slot_of(value)).p;
  if (!target) Py_RETURN_NONE;
  if (giving.mode >= Mode::Copy) {
    Giving borrowed = giving;
    borrowed.fragile = true;
    return object_to_python(pointee, target, borrowed);
  }
  if (!type.is(kCustomDeleter)) {
    type.run(opRelease, slot_of(value));
    return adopt_pointer(pointee, target, giving);
  }
  void* smart_pointer = type.run(opMove, slot_of(value)).p;
  Object* object = new_wrapper(most_derived(pointee.type, target));
  Ref python(object->self);
  hold_owned(object, target, smart_pointer, type.destroy);
  object->more().smart_pointer = smart_pointer;
  object->extra->smart_pointer_type = &type;
  object->read_only = pointee.is(kConst);
  if (object->type->is(kPoints)) attach(object, giving, false);
  return python.release();
}

PyObject* shared_to_python(const Type& type, void* value, const Giving& giving) {
  std::shared_ptr<void> owner;
  void* target = type.run(opShare, slot_of(value), slot_of(&owner)).p;
  if (!target) Py_RETURN_NONE;
  bool read_only = type.parts[0].is(kConst);
  Type* pointee = most_derived(type.parts[0].type, target);
  for (Object* object : wrappers_of(pointee, target)) {
    bool owns = object->ownership != Ownership::Borrowed && is_subtype(object->type, pointee);
    if (owns && (object->read_only == read_only || object->overrider())) return Py_NewRef(object->self);
  }
  Object* object = new_view(pointee, giving);
  Ref python(object->self);
  hold_shared(object, target, owner);
  object->read_only = read_only;
  // A new object may point at the arguments it was made from. One that C++ shares is C++'s to look after.
  if (pointee->is(kPoints) && giving.mode == Mode::Take && owner.use_count() == 3) attach(object, giving, false);
  return python.release();
}

PyObject* wrap_borrowed(Type* type, void* value, const Giving& giving) {
  type = most_derived(type, value);
  Giving from_owner;
  const Giving* terms = &giving;
  for (Object* object : FewWrappers(value)) {
    if (!Py_REFCNT(object->self) || !(object->type == type || (type->python && is_subtype(object->type, type))))
      continue;
    bool is_same_view = object->read_only == giving.read_only && object->gives_bytes == giving.bytes;
    if (object->ownership != Ownership::Borrowed) {
      if (is_same_view || object->overrider()) return Py_NewRef(object->self);
      from_owner.lender = object;
      terms = &from_owner;
    } else if (is_same_view && giving.lender && root_of(object) == root_of(giving.lender)) {
      return Py_NewRef(object->self);
    }
  }
  Object* object = new_view(type, giving);
  Ref python(object->self);
  hold_borrowed(object, value);
  object->read_only = giving.read_only;
  object->fragile = giving.fragile;
  attach(object, *terms, true);
  if (giving.lent && terms == &giving) giving.lent->push_back(share(python));
  return python.release();
}

PyObject* wrap_owned(Type* type, void* value, const Giving& giving, Deleter deleter) {
  Object* object = new_view(type, giving);
  Ref python(object->self);
  adopt(object, value, deleter);
  object->read_only = giving.read_only;
  if (type->is(kPoints) && (giving.lender || giving.sources)) attach(object, giving, type->is(kHandle));
  return python.release();
}

PyObject* copy_of(Object* object) {
  if (!object->type->can(opCopy) || object->overrider()) {
    raise(PyExc_TypeError, "%s cannot be copied", Py_TYPE(object->self)->tp_name);
  }
  Giving giving;
  giving.lender = object->type->is(kHandle) && !object->keeps_any() ? object->owner : nullptr;
  std::vector<Ref> sources;
  if (!giving.lender) collect_kept(object, sources);
  Ref copy(wrap_owned(object->type, object->type->run(opCopy, slot_of(usable(object))).p, giving));
  for (const Ref& source : sources) hold(sole_object(copy), source);
  return copy.release();
}

PyObject* copy_if_borrowed(PyObject*, PyObject* python) {
  return guarded([&] {
    Object* object = find_object(python);
    bool is_copied = object && object->ownership == Ownership::Borrowed && object->type->can(opCopy);
    return is_copied ? copy_of(object) : Py_NewRef(python);
  });
}

}  // namespace bwrt
