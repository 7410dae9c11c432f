// Python to C++: objects and smart pointers.
#include <algorithm>

#include "call.h"

namespace bwrt {
namespace {

// Checks that C++ may take the object, and takes it unless this is a rehearsal.
bool transfer(Object* object, const Type& as, Frame& frame) {
  if (!object || !can_hand_over(object))
    return frame.refuse("Python does not own the object alone, so cannot give it away");
  if (object->type != &as && !as.is(kVirtualDestructor | kCustomDeleter)) {
    return frame.refuse("its base class has no virtual destructor");
  }
  if (frame.rehearsal) {
    auto& seen = frame.transferred;
    if (std::count(seen.begin(), seen.end(), object)) return frame.refuse("the same object is given away twice");
    seen.push_back(object);
    return true;
  }
  if (frame.sources) collect_kept(object, *frame.sources);
  hand_over(object);
  return true;
}

bool load_converted(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  bool takes_temporary = !use.is(kPtr | kSelf) && (use.is(kConst) || !use.is(kRef));
  if (frame.pass != Pass::Implicit || !takes_temporary) return false;
  PyObject* converted = convert_implicitly(use.type, python);
  return converted && load_object(use, frame.own(Ref(converted)), slot, frame);
}

}  // namespace

void* pointer_to(PyObject* python, Type* type, Object*& object) {
  if (!type->python || !PyObject_TypeCheck(python, type->python)) return nullptr;
  object = find_object(python, type);
  return object ? upcast(object->type, usable(object), type) : foreign_pointer(python, type);
}

bool load_object(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  if (use.is(kTag)) return python == reinterpret_cast<PyObject*>(type.python);
  if (python == Py_None && use.is(kPtr)) {
    slot = {};
    return !use.is(kNonNull);
  }
  Object* object = nullptr;
  slot.p = pointer_to(python, &type, object);
  slot.n = 1;
  if (!slot.p) return load_converted(use, python, slot, frame);
  bool is_indirect = use.is(kRef | kPtr | kSelf);
  if (object && object->read_only && (use.is(kMoved) || (is_indirect && !use.is(kConst)))) {
    return frame.refuse("the object is read-only: it came from a const reference or pointer");
  }
  if (use.is(kConsumed)) return transfer(object, type, frame);
  if (!frame.sources) return true;
  // A copy, or an object made from one of its own kind, does not need its source.
  if (object && (!is_indirect || use.is(kCopied))) {
    collect_kept(object, *frame.sources);
  } else {
    frame.depends_on(python);
  }
  return true;
}

bool load_unique(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  const Use& pointee = type.parts[0];
  Object* object = nullptr;
  void* value = python == Py_None ? nullptr : pointer_to(python, pointee.type, object);
  if (!value && (python != Py_None || use.is(kNonNull))) return false;
  if (object && object->read_only && !pointee.is(kConst)) return frame.refuse("the object is read-only");
  if (use.is(kConst) && use.is(kRef) && value) {
    // C++ only looks at it, so the unique_ptr lets go again afterwards.
    using Loan = std::pair<Type*, void*>;
    slot.p = type.run(opMake, slot_of(value)).p;
    frame.own(new Loan(&type, slot.p), [](void* loaned) {
      std::unique_ptr<Loan> loan(static_cast<Loan*>(loaned));
      loan->first->run(opRelease, slot_of(loan->second));
      loan->first->destroy(loan->second);
    });
    return true;
  }
  Type* came_in = object && object->extra ? object->extra->smart_pointer_type : nullptr;
  if (came_in && came_in != &type) return frame.refuse("the object has another deleter");
  void* original = came_in ? object->extra->smart_pointer : nullptr;
  if (value && !transfer(object, came_in ? *object->type : *pointee.type, frame)) return false;
  if (frame.rehearsal || !value) {
    slot.p = type.run(opNew).p;
  } else {
    slot.p = original ? original : type.run(opMake, slot_of(value)).p;
  }
  frame.own(slot.p, type.destroy);
  return true;
}

bool load_shared(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  Object* object = nullptr;
  void* value = python == Py_None ? nullptr : pointer_to(python, type.parts[0].type, object);
  std::shared_ptr<void> owner;
  if (!value && python != Py_None && is_container(type.parts[0].kind) && !type.is(kWeak)) {
    Slot items;
    if (!load_container(type.parts[0], python, items, frame)) return false;
    owner.reset(type.run(opMove, items).p, type.parts[0].type->destroy);
    value = owner.get();
  } else if (!value && (python != Py_None || use.is(kNonNull))) {
    return false;
  } else if (object && object->read_only && !type.parts[0].is(kConst)) {
    return frame.refuse("the object is read-only");
  } else if (value && type.is(kWeak)) {
    if (!object || !held(object).use_count())
      return frame.refuse("a weak_ptr needs an object that Python owns or shares");
    owner = held(object);
  } else if (object) {
    owner = share_with_cpp(object);
  } else if (value) {
    owner.reset(Py_NewRef(python), release_anywhere);
  }
  slot.p = frame.own(type.run(opMake, slot_of(&owner), slot_of(value)).p, type.destroy);
  return true;
}

}  // namespace bwrt
