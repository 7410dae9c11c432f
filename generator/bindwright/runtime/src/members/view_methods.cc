#include "members/view_methods.h"

#include <bindwright/table.h>

#include <algorithm>
#include <vector>

#include "calls/construction.h"
#include "conversion/cast.h"
#include "conversion/cast_container.h"
#include "conversion/cast_options.h"
#include "conversion/load.h"
#include "conversion/load_number.h"
#include "lifetimes/changes.h"
#include "members/view.h"
#include "members/view_order.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/api.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Makes a method of `body`, which takes exactly `count` arguments.
template <PyObject* (*body)(View&, PyObject* const*), int count>
PyObject* primitive(PyObject* self, PyObject* const* args, Py_ssize_t given) {
  return guarded([&] {
    if (given != count) raise(PyExc_TypeError, "expected %d arguments, got %zd", count, given);
    View view(self);
    return body(view, args);
  });
}

template <PyObject* (*body)(View&, PyObject* const*), int count>
PyMethodDef method(const char* name) {
  return {name, reinterpret_cast<PyCFunction>(reinterpret_cast<void*>(primitive<body, count>)), METH_FASTCALL, nullptr};
}

PyObject* no_such_key(PyObject* key) {
  PyErr_SetObject(PyExc_KeyError, Ref(PyTuple_Pack(1, key)));
  return nullptr;
}

PyObject* length(View& view, PyObject* const*) { return PyLong_FromSsize_t(view.size()); }

// It is null for a view that is no longer valid.
PyObject* address(PyObject* self, PyObject*) { return PyLong_FromVoidPtr(find_object(self)->value); }

// All the items at once: live for objects, converted for the rest.
PyObject* items(View& view, PyObject* const*) {
  return container_to_python(view.type, view.container.p, view.cast_options());
}

PyObject* copied_items(View& view, PyObject* const*) {
  return container_to_python(view.type, view.container.p, view.cast_options(CastPolicy::Copy));
}

PyObject* get_item(View& view, PyObject* const* args) {
  if (PySlice_Check(args[0])) return PyObject_CallMethod(view.object.self(), "_slice", "O", args[0]);
  return to_python(view.element(), view.at(view.index(args[0])), view.cast_options());
}

// The items from the first index up to the second. Of a mapping or a set, these are the keys.
PyObject* items_between(View& view, PyObject* const* args) {
  Py_ssize_t first = PyLong_AsSsize_t(args[0]), end = PyLong_AsSsize_t(args[1]), index = 0;
  if (PyErr_Occurred()) throw_python_error();
  std::vector<Slot> found;
  walk(view.type, view.container.p, [&](int part, Slot item) {
    if (part == 0 && index >= first && index < end) found.push_back(item);
    return part != 0 || ++index < end;
  });
  Ref list(PyList_New(0));
  const Use& use = view.type.parts[0];
  for (Slot item : found) {
    Ref python = has_keys(view.type.kind) ? key_to_python(use, item, view.cast_options())
                                          : Ref(to_python(use, item, view.cast_options()));
    checked(PyList_Append(list, python));
  }
  return list.release();
}

// As in `items[0] += 1`, which ends by assigning the element's own wrapper to it.
bool is_the_element(const Use& use, Slot element, PyObject* python) {
  Object* object = can_have_wrappers(use.kind) && !use.is(UseFlag::Ptr) ? find_object(python) : nullptr;
  if (!object || !object->value) return false;
  if (use.kind == TableKind::Unique) return object->value == use.type->run(Operation::Get, element).p;
  return object->value == element.p && object->type() == use.type;
}

PyObject* set_item(View& view, PyObject* const* args) {
  view.require(Operation::Set);
  // The index is checked first so that a bad one takes nothing from Python, and again as loading can run any code.
  if (is_the_element(view.element(), view.at(view.index(args[0])), args[1])) Py_RETURN_NONE;
  Slot value = view.incoming(view.element(), args[1]);
  Py_ssize_t index = view.index(args[0]);
  Change change(&view.object);
  view.add_range(change, index, index + 1, Fate::Overwritten);
  change.begin();
  view.type.run(Operation::Set, view.container, slot_of_number(index), value);
  change.finish();
  Py_RETURN_NONE;
}

PyObject* append(View& view, PyObject* const* args) {
  view.require(Operation::Append);
  Slot value = view.incoming(view.element(), args[0]);
  Change change(&view.object);
  if (view.type.kind == TableKind::Set) {
    view.add_rehashing(change);
  } else {
    view.add_growth(change, 1);
  }
  change.begin();
  view.type.run(Operation::Append, view.container, value);
  change.finish();
  Py_RETURN_NONE;
}

// For elements that have no wrappers, which can all be converted before the first goes in.
PyObject* extend_with_values(View& view, PyObject* const* args) {
  view.require(Operation::Append);
  Ref items(PySequence_Tuple(args[0]));
  std::vector<Slot> values(PyTuple_GET_SIZE(items.get()));
  const Use& element = view.element();
  for (std::size_t index = 0; index < values.size(); ++index) {
    PyObject* item = PyTuple_GET_ITEM(items.get(), index);
    if (!load_usual_number(element, item, values[index])) load_or_raise(element, item, values[index], view.frame);
  }
  view.require(Operation::Append);
  Change change(&view.object);
  if (!values.empty()) view.add_growth(change, values.size());
  change.begin();
  Thunk append = view.type.thunk(Operation::Append);
  for (Slot value : values) {
    Slot slots[] = {{}, view.container, value};
    append(slots);
  }
  change.finish();
  Py_RETURN_NONE;
}

// Python's own iterator over a sequence asks for each index in turn, which is safe whatever changes meanwhile.
PyObject* iterate_by_index(PyObject* self, PyObject*) { return PySeqIter_New(self); }

PyObject* item_at(PyObject* self, Py_ssize_t index) {
  return guarded([&]() -> PyObject* {
    View view(self);
    if (index >= 0 && index < view.size()) return to_python(view.element(), view.at(index), view.cast_options());
    PyErr_SetString(PyExc_IndexError, "index out of range");
    return nullptr;
  });
}

// Moves as many elements as the second argument says from the end to the index that the first gives.
PyObject* sink(View& view, PyObject* const* args) {
  view.require(Operation::Sink);
  Py_ssize_t count = PyLong_AsSsize_t(args[1]);
  if (count < 0) raise(PyExc_ValueError, "the count must not be negative");
  sink_elements(view, view.index(args[0]), count);
  Py_RETURN_NONE;
}

PyObject* reorder(View& view, PyObject* const* args) {
  view.require(Operation::Swap);
  reorder_elements(view, args[0]);
  Py_RETURN_NONE;
}

// Erases from the first index to the second, both included.
PyObject* erase(View& view, PyObject* const* args) {
  view.require(Operation::Erase);
  Py_ssize_t first = view.index(args[0]);
  erase_elements(view, first, std::max(first, view.index(args[1])) + 1);
  Py_RETURN_NONE;
}

// A caster may give an array over the value, and a borrowed set is given as a list.
bool cannot_be_detached(const Type& type) {
  auto cannot = [](const Use& part) { return cannot_be_detached(*part.type); };
  if (type.kind == TableKind::Caster || type.kind == TableKind::Set) return true;
  return type.kind != TableKind::Function && std::any_of(type.parts.begin(), type.parts.end(), cannot);
}

// What `pop` returns for an element that is about to be erased. A wrapper takes the value with it then.
PyObject* leaving(View& view, PyObject* const* args) {
  view.require(Operation::Erase);
  Slot key, item;
  if (view.type.kind != TableKind::Mapping) {
    item = view.at(view.index(args[0]));
  } else if (!view.find(args[0], key, item)) {
    return no_such_key(args[0]);
  }
  const Use& element = view.element();
  bool has_own_deleter = element.kind == TableKind::Unique && element.type->is(TypeFlag::CustomDeleter);
  if (has_own_deleter) {
    Change change(&view.object);
    change.add_resizing(view.type, view.container.p, true);
    change.add(element, item, Fate::Destroyed);
    change.begin();
    return to_python(element, item, view.cast_options(CastPolicy::Move));
  }
  // A container leaves as a list, a dict or a set, unless it has a view already.
  bool is_converted = is_container(element.kind) && wrappers_of(element.type, item.p).empty();
  CastOptions options = view.cast_options(cannot_be_detached(*element.type) ? CastPolicy::Copy : CastPolicy::Borrow);
  return is_converted ? container_to_python(*element.type, item.p, options) : to_python(element, item, options);
}

PyObject* clear(View& view, PyObject* const*) {
  view.require(Operation::Clear);
  Change change(&view.object);
  change.add_resizing(view.type, view.container.p, true);
  change.add_parts(use_of(&view.type), view.container, Fate::Erased);
  change.begin();
  view.type.run(Operation::Clear, view.container);
  change.finish();
  Py_RETURN_NONE;
}

PyObject* grow(View& view, PyObject* const* args) {
  view.require(Operation::Resize);
  Py_ssize_t length = PyLong_AsSsize_t(args[0]);
  if (length < view.size()) raise(PyExc_ValueError, "the length must not be less than it is");
  Change change(&view.object);
  view.add_growth(change, length - view.size());
  change.begin();
  view.type.run(Operation::Resize, view.container, slot_of_number(length));
  change.finish();
  Py_RETURN_NONE;
}

PyObject* contains(View& view, PyObject* const* args) {
  Slot key, value;
  return PyBool_FromLong(view.find(args[0], key, value));
}

void add_default_value(View& view, PyObject* python_key) {
  view.require(Operation::Set);
  Slot key = view.incoming(view.type.parts[0], python_key), value;
  load_default(view.element(), value, view.frame);
  Change change(&view.object);
  view.add_rehashing(change);
  change.begin();
  view.type.run(Operation::Set, view.container, key, value);
  change.finish();
}

PyObject* get_value(View& view, PyObject* const* args) {
  Slot key, value;
  if (!view.find(args[0], key, value)) {
    if (!view.type.is(TypeFlag::AddsMissing) || view.object.read_only) return no_such_key(args[0]);
    add_default_value(view, args[0]);
    view.find(args[0], key, value);
  }
  return to_python(view.element(), value, view.cast_options());
}

PyObject* set_value(View& view, PyObject* const* args) {
  view.require(Operation::Set);
  Slot key, old;
  if (find_object(args[1]) && view.find(args[0], key, old) && is_the_element(view.element(), old, args[1]))
    Py_RETURN_NONE;
  // The key is first, so that a bad one takes nothing from Python.
  Slot new_key = view.incoming(view.type.parts[0], args[0]);
  Slot value = view.incoming(view.element(), args[1]);
  Change change(&view.object);
  if (view.find(args[0], key, old)) {
    change.add(view.element(), old, Fate::Overwritten);
  } else {
    view.add_rehashing(change);
  }
  change.begin();
  view.type.run(Operation::Set, view.container, new_key, value);
  change.finish();
  Py_RETURN_NONE;
}

PyObject* erase_key(View& view, PyObject* const* args) {
  view.require(Operation::Erase);
  Slot key, value;
  if (!view.find(args[0], key, value)) return no_such_key(args[0]);
  Change change(&view.object);
  if (view.type.kind == TableKind::Mapping) change.add(view.element(), value, Fate::Erased);
  change.add_resizing(view.type, view.container.p, true);
  view.add_rehashing(change);
  change.begin();
  view.type.run(Operation::Erase, view.container, key);
  change.finish();
  Py_RETURN_NONE;
}

// Gives a new view an empty container of its own.
PyObject* create(PyObject* self, PyObject*) {
  return guarded([&] {
    Object* object = find_object(self);
    require_uninitialised(object);
    adopt(object, object->type()->run(Operation::New).p);
    Py_RETURN_NONE;
  });
}

PyMethodDef shared_primitives[] = {method<length, 0>("__len__"),
                                   method<items, 0>("_items"),
                                   method<items_between, 2>("_between"),
                                   method<copied_items, 0>("_copied_items"),
                                   method<clear, 0>("_clear"),
                                   {"_address", address, METH_NOARGS, nullptr},
                                   {"_create", create, METH_NOARGS, nullptr},
                                   {}};

PyMethodDef* primitives_of(const Type& type) {
  static PyMethodDef sequence[] = {
      method<get_item, 1>("__getitem__"), method<set_item, 2>("_set"),    method<append, 1>("append"),
      method<sink, 2>("_sink"),           method<reorder, 1>("_reorder"), method<erase, 2>("_erase"),
      method<leaving, 1>("_leaving"),     method<grow, 1>("_grow"),       {}};
  static PyMethodDef mapping[] = {method<contains, 1>("__contains__"), method<get_value, 1>("__getitem__"),
                                  method<set_value, 2>("__setitem__"), method<erase_key, 1>("__delitem__"),
                                  method<leaving, 1>("_leaving"),      {}};
  static PyMethodDef set[] = {
      method<contains, 1>("__contains__"), method<append, 1>("add"), method<erase_key, 1>("remove"), {}};
  if (type.kind == TableKind::Mapping) return mapping;
  return type.kind == TableKind::Set ? set : sequence;
}

const char* protocol_of(const Type& type) {
  if (has_keys(type.kind)) return type.kind == TableKind::Set ? "set" : "mapping";
  return type.is(TypeFlag::Linked) ? "linked" : "sequence";
}

void add_method(const Type& type, PyMethodDef* method) {
  checked(PyObject_SetAttrString(as_python(type.python), method->ml_name, Ref(PyDescr_NewMethod(type.python, method))));
}

// These replace what _views.py can do for any sequence, but more slowly.
void add_sequence_shortcuts(const Type& type) {
  static PyMethodDef iterate = {"__iter__", iterate_by_index, METH_NOARGS, nullptr};
  static PyMethodDef extend = method<extend_with_values, 1>("extend");
  TableKind element = element_of(type).kind;
  if (is_number(element) || element == TableKind::String) add_method(type, &extend);
  if (type.is(TypeFlag::Linked)) return;
  add_method(type, &iterate);
  type.python->tp_as_sequence->sq_item = item_at;
}

}  // namespace

void add_view_methods(const Type& type) {
  for (PyMethodDef* method : {shared_primitives, primitives_of(type)}) {
    for (; method->ml_name; ++method) add_method(type, method);
  }
  support("_views.complete", "(OsiiiO)", type.python, protocol_of(type), type.can(Operation::Append),
          type.can(Operation::Swap), holds_pointers(type), process->lazy_iterations);
  if (!has_keys(type.kind)) add_sequence_shortcuts(type);
}

}  // namespace bwrt
