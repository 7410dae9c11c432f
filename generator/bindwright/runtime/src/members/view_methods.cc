#include "members/view_methods.h"

#include <bindwright/table.h>

#include <algorithm>

#include "calls/construction.h"
#include "conversion/cast.h"
#include "conversion/cast_container.h"
#include "conversion/cast_options.h"
#include "lifetimes/invalidation.h"
#include "members/view.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/api.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/slots.h"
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

// All the items at once: live for objects, converted for the rest.
PyObject* items(View& view, PyObject* const*) {
  return container_to_python(view.type, view.container.p, view.cast_options());
}

PyObject* copied_items(View& view, PyObject* const*) {
  return container_to_python(view.type, view.container.p, view.cast_options(CastPolicy::Copy));
}

PyObject* get_item(View& view, PyObject* const* args) {
  if (PySlice_Check(args[0])) return PyObject_CallMethod(view.object.self, "_slice", "O", args[0]);
  return to_python(view.element(), view.at(view.index(args[0])), view.cast_options());
}

PyObject* set_item(View& view, PyObject* const* args) {
  view.require(Operation::Set);
  // The index is checked first so that a bad one takes nothing from Python, and again as loading can run any code.
  view.index(args[0]);
  Slot value = view.incoming(view.element(), args[1]);
  Py_ssize_t index = view.index(args[0]);
  invalidate_value(view.element(), view.at(index), Change::Overwritten);
  view.type.run(Operation::Set, view.container, slot_of_number(index), value);
  Py_RETURN_NONE;
}

PyObject* append(View& view, PyObject* const* args) {
  view.require(Operation::Append);
  Slot value = view.incoming(view.element(), args[0]);
  if (view.type.kind == TableKind::Set) {
    view.before_rehashing();
  } else {
    view.before_growing();
  }
  view.type.run(Operation::Append, view.container, value);
  Py_RETURN_NONE;
}

// Moves the last element to an index.
PyObject* sink(View& view, PyObject* const* args) {
  view.require(Operation::Sink);
  Py_ssize_t index = view.index(args[0]);
  view.invalidate_range(index, view.size(), Change::Moved);
  view.type.run(Operation::Sink, view.container, slot_of_number(index));
  Py_RETURN_NONE;
}

// Erases from the first index to the second, both included.
PyObject* erase(View& view, PyObject* const* args) {
  view.require(Operation::Erase);
  Py_ssize_t first = view.index(args[0]);
  Py_ssize_t end = std::max(first, view.index(args[1])) + 1;
  refuse_if_exported(&view.type, view.container.p);
  view.invalidate_range(first, end, Change::Overwritten);
  // Without a capacity it may be a deque, which closes the gap from either side.
  if (!view.type.can(Operation::Capacity) && end != view.size()) view.invalidate_range(0, first, Change::Moved);
  view.invalidate_range(end, view.size(), Change::Moved);
  view.type.run(Operation::Erase, view.container, slot_of_number(first), slot_of_number(end));
  Py_RETURN_NONE;
}

// The element as a value of its own, for one that is about to be erased.
PyObject* take(View& view, PyObject* const* args) {
  view.require(Operation::Erase);
  refuse_if_exported(&view.type, view.container.p);
  Slot item;
  if (view.type.kind == TableKind::Mapping) {
    Slot key;
    if (!view.find(args[0], key, item)) return no_such_key(args[0]);
  } else {
    item = view.at(view.index(args[0]));
  }
  bool is_copied = view.element().kind == TableKind::Class && view.element().type->can(Operation::Copy);
  if (!is_copied) invalidate_value(view.element(), item, Change::Destroyed);
  return to_python(view.element(), item, view.cast_options(is_copied ? CastPolicy::Copy : CastPolicy::Move));
}

PyObject* clear(View& view, PyObject* const*) {
  view.require(Operation::Clear);
  invalidate_contents(use_of(&view.type), view.container);
  view.type.run(Operation::Clear, view.container);
  Py_RETURN_NONE;
}

PyObject* grow(View& view, PyObject* const* args) {
  view.require(Operation::Resize);
  Py_ssize_t length = PyLong_AsSsize_t(args[0]);
  if (length < view.size()) raise(PyExc_ValueError, "the length must not be less than it is");
  refuse_if_exported(&view.type, view.container.p);
  if (!view.type.is(TypeFlag::Stable)) view.invalidate_range(0, view.size(), Change::Moved);
  view.type.run(Operation::Resize, view.container, slot_of_number(length));
  Py_RETURN_NONE;
}

PyObject* contains(View& view, PyObject* const* args) {
  Slot key, value;
  return PyBool_FromLong(view.find(args[0], key, value));
}

PyObject* get_value(View& view, PyObject* const* args) {
  Slot key, value;
  if (!view.find(args[0], key, value)) return no_such_key(args[0]);
  return to_python(view.element(), value, view.cast_options());
}

PyObject* set_value(View& view, PyObject* const* args) {
  view.require(Operation::Set);
  Slot value = view.incoming(view.element(), args[1]);
  Slot key, old;
  if (view.find(args[0], key, old)) {
    invalidate_value(view.element(), old, Change::Overwritten);
  } else {
    view.before_rehashing();
  }
  view.type.run(Operation::Set, view.container, view.incoming(view.type.parts[0], args[0]), value);
  Py_RETURN_NONE;
}

PyObject* erase_key(View& view, PyObject* const* args) {
  view.require(Operation::Erase);
  Slot key, value;
  if (!view.find(args[0], key, value)) return no_such_key(args[0]);
  if (view.type.kind == TableKind::Mapping) invalidate_value(view.element(), value, Change::Overwritten);
  view.before_rehashing();
  view.type.run(Operation::Erase, view.container, key);
  Py_RETURN_NONE;
}

// Gives a new view an empty container of its own.
PyObject* create(PyObject* self, PyObject*) {
  return guarded([&] {
    Object* object = find_object(self);
    require_uninitialised(object);
    adopt(object, object->type->run(Operation::New).p);
    Py_RETURN_NONE;
  });
}

PyMethodDef* primitives_of(const Type& type) {
  static PyMethodDef sequence[] = {method<length, 0>("__len__"),
                                   method<items, 0>("_items"),
                                   method<copied_items, 0>("_copied_items"),
                                   method<clear, 0>("_clear"),
                                   method<get_item, 1>("__getitem__"),
                                   method<set_item, 2>("_set"),
                                   method<append, 1>("append"),
                                   method<sink, 1>("_sink"),
                                   method<erase, 2>("_erase"),
                                   method<take, 1>("_take"),
                                   method<grow, 1>("_grow"),
                                   {"_create", create, METH_NOARGS, nullptr},
                                   {}};
  static PyMethodDef mapping[] = {method<length, 0>("__len__"),
                                  method<items, 0>("_items"),
                                  method<copied_items, 0>("_copied_items"),
                                  method<clear, 0>("clear"),
                                  method<contains, 1>("__contains__"),
                                  method<get_value, 1>("__getitem__"),
                                  method<set_value, 2>("__setitem__"),
                                  method<erase_key, 1>("__delitem__"),
                                  method<take, 1>("_take"),
                                  {"_create", create, METH_NOARGS, nullptr},
                                  {}};
  static PyMethodDef set[] = {method<length, 0>("__len__"),
                              method<items, 0>("_items"),
                              method<copied_items, 0>("_copied_items"),
                              method<clear, 0>("clear"),
                              method<contains, 1>("__contains__"),
                              method<append, 1>("add"),
                              method<erase_key, 1>("remove"),
                              {"_create", create, METH_NOARGS, nullptr},
                              {}};
  if (type.kind == TableKind::Mapping) return mapping;
  return type.kind == TableKind::Set ? set : sequence;
}

const char* protocol_of(TableKind kind) {
  if (kind == TableKind::Mapping) return "mapping";
  return kind == TableKind::Set ? "set" : "sequence";
}

}  // namespace

void add_view_methods(const Type& type) {
  for (PyMethodDef* method = primitives_of(type); method->ml_name; ++method) {
    Ref descriptor(PyDescr_NewMethod(type.python, method));
    checked(PyObject_SetAttrString(as_python(type.python), method->ml_name, descriptor));
  }
  support("_views.complete", "(Osii)", type.python, protocol_of(type.kind), type.can(Operation::Append),
          holds_pointers(type));
}

}  // namespace bwrt
