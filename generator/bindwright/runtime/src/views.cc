// The primitives of live container views. _views.py builds the list, dict and set protocols on them.
#include "call.h"

namespace bwrt {

int live_exports = 0;

namespace {

// One operation on one view.
class View {
 public:
  explicit View(PyObject* self) : object(*find_object(self)), type(*object.type), container(slot_of(usable(&object))) {}

  Py_ssize_t size() const { return type.run(opSize, container).i; }
  Slot at(Py_ssize_t index) const { return type.run(opAt, container, slot_of_number(index)); }
  const Use& element() const { return type.parts[type.kind == Kind::Mapping]; }

  Py_ssize_t index(PyObject* python) const {
    Py_ssize_t index = PyNumber_AsSsize_t(python, PyExc_IndexError);
    if (index == -1 && PyErr_Occurred()) throw_python_error();
    usable(&object);
    Py_ssize_t length = size();
    if (index < 0) index += length;
    if (index < 0 || index >= length) raise(PyExc_IndexError, "index out of range");
    return index;
  }

  Giving giving(Mode mode = Mode::Borrow) const {
    Giving giving;
    giving.mode = mode;
    giving.read_only = object.read_only || type.kind == Kind::Set || type.is(kConst);
    giving.bytes = object.gives_bytes;
    giving.text_keys = object.gives_text_keys;
    giving.lender = &object;
    return giving;
  }

  void require(Operation operation) const {
    if (object.read_only) raise(PyExc_TypeError, "this %s is read-only: it came from a const reference", type.name());
    if (!type.can(operation) || type.is(kConst))
      raise(PyExc_TypeError, "%s does not support this operation", type.name());
  }

  // Converts a value that the container will store. An object is copied, as it may be one of the elements.
  Slot incoming(const Use& use, PyObject* python) {
    Slot slot;
    std::vector<Ref> sources;
    frame.keeps_temporaries = false;
    frame.sources = use.is(kKeep) ? &sources : nullptr;
    load_or_raise(use, python, slot, frame);
    frame.sources = nullptr;
    if (use.kind == Kind::Class && !use.is(kPtr) && use.type->can(opCopy)) {
      slot.p = frame.own(use.type->run(opCopy, slot).p, use.type->destroy);
    }
    usable(&object);
    for (const Ref& source : sources) keep(&object, source);
    return slot;
  }

  void invalidate_range(Py_ssize_t first, Py_ssize_t last, Change change) const {
    if (element().kind <= Kind::Text || element().is(kPtr)) return;
    if (first == 0 && last == size()) {
      return walk(type, container.p, [&](int, Slot item) { invalidate(element(), item, change); });
    }
    for (Py_ssize_t index = first; index < last; ++index) invalidate(element(), at(index), change);
  }

  void before_growing() const {
    refuse_if_exported(&type, container.p);
    bool has_room = type.can(opCapacity) && type.run(opCapacity, container).i > size();
    if (!type.is(kStable) && !has_room) invalidate_range(0, size(), Change::Moved);
  }

  // Finds a key. A key of the wrong type is simply not there.
  bool find(PyObject* key, Slot& key_slot, Slot& value) {
    frame.pass = Pass::Implicit;
    if (!load(type.parts[0], key, key_slot, frame)) return false;
    Slot slots[] = {{}, slot_of(usable(&object)), key_slot, {}};
    if (!type.can(opFind)) raise(PyExc_TypeError, "%s cannot be searched", type.name());
    type.operations[opFind](slots);
    value = slots[0];
    return slots[3].i;
  }

  // A flat hash table moves its values as it changes.
  void before_rehashing() const {
    if (type.is(kStable)) return;
    for (Object* view : wrappers_of(&type, container.p)) expire_lent(view);
  }

  Object& object;
  Type& type;
  Slot container;
  Frame frame;
};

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
  return container_to_python(view.type, view.container.p, view.giving());
}

PyObject* copied_items(View& view, PyObject* const*) {
  return container_to_python(view.type, view.container.p, view.giving(Mode::Copy));
}

PyObject* get_item(View& view, PyObject* const* args) {
  if (PySlice_Check(args[0])) return PyObject_CallMethod(view.object.self, "_slice", "O", args[0]);
  return to_python(view.element(), view.at(view.index(args[0])), view.giving());
}

PyObject* set_item(View& view, PyObject* const* args) {
  view.require(opSet);
  view.index(args[0]);
  Slot value = view.incoming(view.element(), args[1]);
  Py_ssize_t index = view.index(args[0]);
  invalidate(view.element(), view.at(index), Change::Overwritten);
  view.type.run(opSet, view.container, slot_of_number(index), value);
  Py_RETURN_NONE;
}

PyObject* append(View& view, PyObject* const* args) {
  view.require(opAppend);
  Slot value = view.incoming(view.element(), args[0]);
  view.type.kind == Kind::Set ? view.before_rehashing() : view.before_growing();
  view.type.run(opAppend, view.container, value);
  Py_RETURN_NONE;
}

// Moves the last element to an index.
PyObject* sink(View& view, PyObject* const* args) {
  view.require(opSink);
  Py_ssize_t index = view.index(args[0]);
  view.invalidate_range(index, view.size(), Change::Moved);
  view.type.run(opSink, view.container, slot_of_number(index));
  Py_RETURN_NONE;
}

// Erases from the first index to the second, both included.
PyObject* erase(View& view, PyObject* const* args) {
  view.require(opErase);
  Py_ssize_t first = view.index(args[0]), end = std::max(first, view.index(args[1])) + 1;
  refuse_if_exported(&view.type, view.container.p);
  view.invalidate_range(first, end, Change::Overwritten);
  // Without a capacity it may be a deque, which closes the gap from either side.
  if (!view.type.can(opCapacity) && end != view.size()) view.invalidate_range(0, first, Change::Moved);
  view.invalidate_range(end, view.size(), Change::Moved);
  view.type.run(opErase, view.container, slot_of_number(first), slot_of_number(end));
  Py_RETURN_NONE;
}

// The element as a value of its own, for one that is about to be erased.
PyObject* take(View& view, PyObject* const* args) {
  view.require(opErase);
  refuse_if_exported(&view.type, view.container.p);
  Slot item;
  if (Slot key; view.type.kind == Kind::Mapping) {
    if (!view.find(args[0], key, item)) return no_such_key(args[0]);
  } else {
    item = view.at(view.index(args[0]));
  }
  bool is_copied = view.element().kind == Kind::Class && view.element().type->can(opCopy);
  if (!is_copied) invalidate(view.element(), item, Change::Destroyed);
  return to_python(view.element(), item, view.giving(is_copied ? Mode::Copy : Mode::Move));
}

PyObject* clear(View& view, PyObject* const*) {
  view.require(opClear);
  Use whole;
  whole.type = &view.type;
  whole.kind = view.type.kind;
  invalidate_contents(whole, view.container);
  view.type.run(opClear, view.container);
  Py_RETURN_NONE;
}

PyObject* grow(View& view, PyObject* const* args) {
  view.require(opResize);
  Py_ssize_t length = PyLong_AsSsize_t(args[0]);
  if (length < view.size()) raise(PyExc_ValueError, "the length must not be less than it is");
  refuse_if_exported(&view.type, view.container.p);
  if (!view.type.is(kStable)) view.invalidate_range(0, view.size(), Change::Moved);
  view.type.run(opResize, view.container, slot_of_number(length));
  Py_RETURN_NONE;
}

PyObject* contains(View& view, PyObject* const* args) {
  Slot key, value;
  return PyBool_FromLong(view.find(args[0], key, value));
}

PyObject* get_value(View& view, PyObject* const* args) {
  Slot key, value;
  if (!view.find(args[0], key, value)) return no_such_key(args[0]);
  return to_python(view.element(), value, view.giving());
}

PyObject* set_value(View& view, PyObject* const* args) {
  view.require(opSet);
  Slot value = view.incoming(view.element(), args[1]), key, old;
  view.find(args[0], key, old) ? invalidate(view.element(), old, Change::Overwritten) : view.before_rehashing();
  view.type.run(opSet, view.container, view.incoming(view.type.parts[0], args[0]), value);
  Py_RETURN_NONE;
}

PyObject* erase_key(View& view, PyObject* const* args) {
  view.require(opErase);
  Slot key, value;
  if (!view.find(args[0], key, value)) return no_such_key(args[0]);
  if (view.type.kind == Kind::Mapping) invalidate(view.element(), value, Change::Overwritten);
  view.before_rehashing();
  view.type.run(opErase, view.container, key);
  Py_RETURN_NONE;
}

PyObject* create(PyObject* self, PyObject*) {
  return guarded([&] {
    Object* object = find_object(self);
    if (object->fate != Fate::Unborn) raise(PyExc_TypeError, "this %s is initialised already", object->type->name());
    adopt(object, object->type->run(opNew).p);
    Py_RETURN_NONE;
  });
}

int get_buffer(PyObject* self, Py_buffer* buffer, int flags) {
  buffer->obj = nullptr;
  return guarded<int>(
      [&] {
        View view(self);
        if (!is_number(view.element().kind)) raise(PyExc_BufferError, "only a container of numbers is a buffer");
        const Type& number = *view.element().type;
        static long long empty;
        void* data = view.size() ? view.type.run(opData, view.container).p : &empty;
        checked(PyBuffer_FillInfo(buffer, self, data, view.size() * number.size, view.object.read_only, flags));
        buffer->itemsize = number.size;
        if (buffer->format) buffer->format = const_cast<char*>(buffer_format(number));
        auto* shape = new Py_ssize_t(view.size());
        buffer->internal = shape;
        if (buffer->shape) buffer->shape = shape;
        ++view.object.exports;
        ++live_exports;
        return 0;
      },
      -1);
}

void release_buffer(PyObject* self, Py_buffer* buffer) {
  delete static_cast<Py_ssize_t*>(buffer->internal);
  --find_object(self)->exports;
  --live_exports;
}

}  // namespace

bool holds_pointers(const Type& type) {
  if (type.kind == Kind::Unique || type.kind == Kind::Shared) return true;
  for (const Use& part : type.parts) {
    if (part.is(kPtr) || holds_pointers(*part.type)) return true;
  }
  return false;
}

PyBufferProcs sequence_buffer = {get_buffer, release_buffer};

PyMethodDef* view_methods(const Type& type) {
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
  return type.kind == Kind::Mapping ? mapping : type.kind == Kind::Set ? set : sequence;
}

}  // namespace bwrt
