#include "members/view.h"

#include <vector>

#include "conversion/load.h"
#include "lifetimes/keeping.h"
#include "objects/addresses.h"
#include "python/errors.h"
#include "python/reference.h"
#include "tables/kinds.h"
#include "tables/walk.h"

namespace bwrt {

Py_ssize_t View::index(PyObject* python) const {
  Py_ssize_t index = PyNumber_AsSsize_t(python, PyExc_IndexError);
  if (index == -1 && PyErr_Occurred()) throw_python_error();
  usable(&object);
  Py_ssize_t length = size();
  if (index < 0) index += length;
  if (index < 0 || index >= length) raise(PyExc_IndexError, "index out of range");
  return index;
}

CastOptions View::cast_options(CastPolicy policy) const {
  CastOptions options;
  options.policy = policy;
  options.read_only = object.read_only || type.kind == TableKind::Set || type.is(TypeFlag::ReadOnly);
  options.bytes = object.gives_bytes;
  options.text_keys = object.gives_text_keys;
  options.lender = &object;
  return options;
}

void View::require(Operation operation) const {
  if (object.read_only) raise(PyExc_TypeError, "this %s is read-only: it came from a const reference", type.name());
  if (!type.can(operation) || type.is(TypeFlag::ReadOnly)) {
    raise(PyExc_TypeError, "%s does not support this operation", type.name());
  }
}

Slot View::incoming(const Use& use, PyObject* python) {
  Slot slot;
  std::vector<Ref> sources;
  frame.keeps_temporaries = false;
  frame.sources = use.is(UseFlag::Keep) ? &sources : nullptr;
  load_or_raise(use, python, slot, frame);
  frame.sources = nullptr;
  if (use.kind == TableKind::Class && !use.is(UseFlag::Ptr) && use.type->can(Operation::Copy)) {
    slot.p = frame.own(use.type->run(Operation::Copy, slot).p, use.type->destroy);
  }
  usable(&object);
  for (const Ref& source : sources) keep_alive(&object, source);
  return slot;
}

bool View::find(PyObject* key, Slot& key_slot, Slot& value) {
  frame.pass = Pass::Implicit;
  if (!load(type.parts[0], key, key_slot, frame)) return false;
  Slot slots[] = {{}, slot_of(usable(&object)), key_slot, {}};
  if (!type.can(Operation::Find)) raise(PyExc_TypeError, "%s cannot be searched", type.name());
  type.thunk(Operation::Find)(slots);
  value = slots[0];
  // Any value of slot 0 could be an element, so slot 3 says whether there was one.
  return slots[3].i;
}

void View::invalidate_range(Py_ssize_t first, Py_ssize_t end, Change change) const {
  if (!can_have_wrappers(element().kind) || element().is(UseFlag::Ptr)) return;
  // Walking is faster than indexing, which takes linear time in a list.
  if (first == 0 && end == size()) {
    return walk(type, container.p, [&](int, Slot item) { invalidate_value(element(), item, change); });
  }
  for (Py_ssize_t index = first; index < end; ++index) invalidate_value(element(), at(index), change);
}

void View::before_growing() const {
  refuse_if_exported(&type, container.p);
  bool has_room = type.can(Operation::Capacity) && type.run(Operation::Capacity, container).i > size();
  if (!type.is(TypeFlag::Stable) && !has_room) invalidate_range(0, size(), Change::Moved);
}

// A flat hash table moves its values as it changes.
void View::before_rehashing() const {
  if (type.is(TypeFlag::Stable)) return;
  for (Object* view : wrappers_of(&type, container.p)) invalidate_borrowers(view);
}

}  // namespace bwrt
