#include "members/view.h"

#include <vector>

#include "conversion/load.h"
#include "lifetimes/borrowing.h"
#include "lifetimes/keeping.h"
#include "lifetimes/pins.h"
#include "objects/addresses.h"
#include "python/errors.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/kinds.h"
#include "tables/walk.h"

namespace bwrt {

Py_ssize_t View::index(PyObject* python) {
  Py_ssize_t index = PyNumber_AsSsize_t(python, PyExc_IndexError);
  if (index == -1 && PyErr_Occurred()) throw_python_error();
  container = slot_of(usable(&object));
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

void View::require(Operation operation) {
  if (object.read_only) raise(PyExc_TypeError, "this %s is read-only: it came from a const reference", type.name());
  if (!type.can(operation) || type.is(TypeFlag::ReadOnly)) {
    raise(PyExc_TypeError, "%s does not support this operation", type.name());
  }
  before_view_changes(container.p);
  container = slot_of(usable(&object));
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
  // Converting can run any code, which may have detached the view from the container.
  container = slot_of(usable(&object));
  if (!sources.empty()) sweep_pins();
  for (const Ref& source : sources) keep_alive(&object, source);
  return slot;
}

bool View::find(PyObject* key, Slot& key_slot, Slot& value) {
  frame.pass = Pass::Implicit;
  if (!load(type.parts[0], key, key_slot, frame)) return false;
  container = slot_of(usable(&object));
  Slot slots[] = {{}, container, key_slot, {}};
  if (!type.can(Operation::Find)) raise(PyExc_TypeError, "%s cannot be searched", type.name());
  type.thunk(Operation::Find)(slots);
  value = slots[0];
  // Any value of slot 0 could be an element, so slot 3 says whether there was one.
  return slots[3].i;
}

void View::add_range(Change& change, Py_ssize_t first, Py_ssize_t end, Fate fate) const {
  if (!can_have_wrappers(element().kind) || element().is(UseFlag::Ptr) || first >= end) return;
  bool has_nothing_to_find = element().kind == TableKind::Class && !may_have_wrappers(*element().type);
  if (has_nothing_to_find && process->pins.by_address.empty()) return;
  // Indexing a list takes linear time, except near its ends.
  if (!type.is(TypeFlag::Linked) || end - first == 1) {
    for (Py_ssize_t index = first; index < end; ++index) change.add(element(), at(index), fate);
    return;
  }
  Py_ssize_t index = 0;
  walk(type, container.p, [&](int, Slot item) {
    if (index >= first) change.add(element(), item, fate);
    return ++index < end;
  });
}

void View::add_growth(Change& change, Py_ssize_t count) const {
  refuse_if_exported(type, container.p);
  bool has_room = type.can(Operation::Capacity) && type.run(Operation::Capacity, container).i >= size() + count;
  bool moves_all = !type.is(TypeFlag::Stable) && !has_room;
  change.add_resizing(type, container.p, moves_all);
  if (moves_all) add_range(change, 0, size(), Fate::Moved);
}

// A flat hash table moves its values as it changes.
void View::add_rehashing(Change& change) const {
  change.add_resizing(type, container.p, !type.is(TypeFlag::Stable));
  if (type.is(TypeFlag::Stable)) return;
  for (Object* view : wrappers_of(&type, container.p)) change.add_losses(borrowers_of(view));
}

void before_view_changes(void* container) {
  if (PyList_GET_SIZE(process->lazy_iterations))
    support("_views.catch_up", "(ON)", process->lazy_iterations, PyLong_FromVoidPtr(container));
}

}  // namespace bwrt
