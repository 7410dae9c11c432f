#include "conversion/load_object.h"

#include <algorithm>
#include <memory>

#include "conversion/load.h"
#include "conversion/load_container.h"
#include "lifetimes/detaching.h"
#include "lifetimes/keeping.h"
#include "lifetimes/transfer.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "objects/pybind11_instances.h"
#include "python/gil.h"
#include "python/reference.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "lifetimes/destruction.h"
#include "objects/activity.h"

namespace bwrt {
namespace {

// An object has a room only if it was made before the module that can delete it was imported.
bool is_on_heap(Object* object, Frame& frame) {
  if (!object->is_in_room() || move_to_heap(object)) return true;
  return frame.refuse("the object is inside its wrapper, and cannot leave; give its class the rule `heap = true`");
}

// Checks that C++ may take the object and delete it as an `as`, and gives it away unless this is a dry run.
bool transfer(Object* object, const Type& as, Frame& frame) {
  bool is_open = object && object->is_borrowed() && open_deleter(object) && !is_part_of_its_owner(object);
  if (!is_open && (!object || !can_hand_over(object))) {
    return frame.refuse("Python does not own the object alone, so cannot give it away");
  }
  if (object->type() != &as && !as.is(TypeFlag::VirtualDestructor | TypeFlag::CustomDeleter)) {
    return frame.refuse("its base class has no virtual destructor");
  }
  if (!is_on_heap(object, frame)) return false;
  if (frame.is_dry_run) {
    if (!frame.to_hand_over) frame.to_hand_over = std::make_unique<std::unordered_set<Object*>>();
    return frame.to_hand_over->insert(object).second || frame.refuse("the same object is given away twice");
  }
  if (frame.sources) collect_kept(object, *frame.sources);
  hand_over(object);
  return true;
}

// A borrowed object may have no owner, or one that is about to give it up. A member never does.
bool can_be_adopted(Object* object) {
  if (object->ownership == Ownership::GivenAway) return true;
  if (!object->is_borrowed()) return can_hand_over(object);
  return !object->owner() || (object->owner()->type()->kind == TableKind::Class && !is_part_of_its_owner(object));
}

// A shared_ptr promises that its object stays, which an element cannot: its container may drop or move it.
bool is_in_an_element(const Object* object) {
  for (; object->is_borrowed() && object->owner(); object = object->owner()) {
    if (object->is_replaceable || is_container(object->owner()->type()->kind)) return true;
    if (!object->owner()->contains(object->value) && is_part_of_its_owner(object)) return true;
  }
  return false;
}

bool load_converted(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  bool takes_temporary = !use.is(UseFlag::Ptr | UseFlag::Self) && (use.is(UseFlag::Const) || !use.is(UseFlag::Ref));
  if (frame.pass != Pass::Implicit || !takes_temporary) return false;
  PyObject* converted = convert_implicitly(use.type, python);
  return converted && load_object(use, frame.own(Ref(converted)), slot, frame);
}

// For a `const unique_ptr&`. C++ only looks at it, so the unique_ptr lets go again after the call.
void* lend_as_unique(Type& type, void* value, Frame& frame) {
  struct Loan {
    Type* type;
    void* unique;
  };
  void* unique = type.run(Operation::Make, slot_of(value)).p;
  frame.own(new Loan{&type, unique}, [](void* owned) {
    std::unique_ptr<Loan> loan(static_cast<Loan*>(owned));
    loan->type->run(Operation::Release, slot_of(loan->unique));
    loan->type->destroy(loan->unique);
  });
  return unique;
}

}  // namespace

void* pointer_to(PyObject* python, Type* type, Object*& object) {
  if (!type->python || !PyObject_TypeCheck(python, type->python)) return nullptr;
  object = find_object(python, type);
  return object ? upcast(object->type(), usable(object), type) : foreign_pointer(python, type);
}

bool load_object(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  if (use.is(UseFlag::Tag)) return python == as_python(type.python);
  if (python == Py_None && use.is(UseFlag::Ptr)) return load_null(use, slot);
  Object* object = nullptr;
  slot.p = pointer_to(python, &type, object);
  slot.n = 1;
  if (!slot.p) return load_converted(use, python, slot, frame);
  if (object && object->read_only && (use.is(UseFlag::Moved) || needs_writable(use))) {
    return frame.refuse_read_only("the object is read-only: it came from a const reference or pointer");
  }
  if (use.is(UseFlag::Consumed)) {
    Blame blame(use.contract);
    return transfer(object, type, frame);
  }
  if (use.is(UseFlag::Adopted) && object && !can_be_adopted(object)) {
    return frame.refuse("the object has another owner, so cannot be given away");
  }
  if (use.is(UseFlag::Adopted | UseFlag::Destroyed) && object && !is_on_heap(object, frame)) return false;
  // A rule may say `destroyed` of a call that erases an element. What is inferred is always a `delete`.
  bool is_deleted = use.is(UseFlag::Destroyed) && use.contract && !use.contract->inferred.key.empty();
  if (is_deleted && object && is_part_of_its_owner(object)) {
    return frame.refuse("the object is part of another, so cannot be deleted");
  }
  if (!frame.sources) return true;
  // A copy, or an object made from one of its own kind, does not need its source.
  bool is_copied = !use.is(UseFlag::Ref | UseFlag::Ptr | UseFlag::Self) || use.is(UseFlag::Pointees);
  if (object && is_copied) {
    collect_kept(object, *frame.sources);
  } else {
    frame.depends_on(python);
  }
  return true;
}

bool load_unique(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  const Use& pointee = type.parts[0];
  if (python == Py_None) {
    if (use.is(UseFlag::NonNull)) return false;
    slot.p = frame.own(type.run(Operation::New).p, type.destroy);
    return true;
  }
  Object* object = nullptr;
  void* value = pointer_to(python, pointee.type, object);
  if (!value) return false;
  if (object && object->read_only && !pointee.is(UseFlag::Const)) {
    return frame.refuse_read_only("the object is read-only");
  }
  if (use.is(UseFlag::Const) && use.is(UseFlag::Ref)) {
    slot.p = lend_as_unique(type, value, frame);
    return true;
  }
  // An object that came in a unique_ptr with its own deleter goes back in that very unique_ptr.
  Type* original_type = object && object->extra() ? object->extra()->smart_pointer_type : nullptr;
  if (original_type && original_type != &type) return frame.refuse("the object has another deleter");
  void* original = original_type ? object->extra()->smart_pointer : nullptr;
  if (!transfer(object, original_type ? *object->type() : *pointee.type, frame)) return false;
  if (frame.is_dry_run) {
    slot.p = type.run(Operation::New).p;
  } else {
    slot.p = original ? original : type.run(Operation::Make, slot_of(value)).p;
  }
  frame.own(slot.p, type.destroy);
  return true;
}

bool load_shared(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  const Use& pointee = type.parts[0];
  Object* object = nullptr;
  void* value = python == Py_None ? nullptr : pointer_to(python, pointee.type, object);
  std::shared_ptr<void> owner;
  if (python == Py_None) {
    if (use.is(UseFlag::NonNull)) return false;
  } else if (!value) {
    // A Python collection can become a new container, which C++ alone owns.
    Slot items;
    if (!is_container(pointee.kind) || type.is(TypeFlag::Weak) || !load_container(pointee, python, items, frame)) {
      return false;
    }
    owner.reset(type.run(Operation::Move, items).p, pointee.type->destroy);
    value = owner.get();
  } else if (object && object->read_only && !pointee.is(UseFlag::Const)) {
    return frame.refuse_read_only("the object is read-only");
  } else if (type.is(TypeFlag::Weak)) {
    if (!object || object->is_borrowed()) {
      return frame.refuse("a weak_ptr needs an object that Python owns or shares");
    }
    owner = shared_value(object);
  } else if (object && is_in_an_element(object)) {
    return frame.refuse("the object is an element that its owner may free, so cannot be shared; pass a copy");
  } else if (object) {
    owner = share_with_cpp(object);
  } else {
    owner.reset(Py_NewRef(python), release_anywhere);
  }
  slot.p = frame.own(type.run(Operation::Make, slot_of(&owner), slot_of(value)).p, type.destroy);
  return true;
}

}  // namespace bwrt
