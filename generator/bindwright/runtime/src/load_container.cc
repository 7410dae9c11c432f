// Python to C++: containers, optionals, variants, tuples and buffers.
#include "convert.h"

namespace bwrt {
namespace {

template <class Number, class Value>
void put(void* address, Value value) {
  *static_cast<Number*>(address) = static_cast<Number>(value);
}

void write_number(const Type& type, void* address, Slot slot) {
  if (type.kind == Kind::Float) return type.size == 4 ? put<float>(address, slot.d) : put<double>(address, slot.d);
  switch (type.size) {
    case 1:
      return put<std::uint8_t>(address, slot.u);
    case 2:
      return put<std::uint16_t>(address, slot.u);
    case 4:
      return put<std::uint32_t>(address, slot.u);
    default:
      return put<std::uint64_t>(address, slot.u);
  }
}

bool holds(const Py_buffer& view, const Type& type) {
  if (type.kind == Kind::Void) return !view.format || !std::strchr(view.format, 'O');
  const char* format = view.format ? view.format : "B";
  format += std::strspn(format, "@=<");
  if (static_cast<std::size_t>(view.itemsize) != type.size || !format[0] || format[1]) return false;
  const char* accepted = type.kind == Kind::Float  ? "fd"
                         : type.kind == Kind::Bool ? "?"
                         : type.size == 1          ? "bBc"
                         : type.is(kSigned)        ? "hilqn"
                                                   : "HILQN";
  return std::strchr(accepted, format[0]);
}

// The memory of a contiguous buffer of `type`, if `python` is one.
Py_buffer* borrow_buffer(PyObject* python, const Type& type, bool writable, Frame& frame) {
  if (!PyObject_CheckBuffer(python)) return nullptr;
  PyObject* memory = PyMemoryView_FromObject(python);
  if (!memory) return PyErr_Clear(), nullptr;
  Py_buffer* view = PyMemoryView_GET_BUFFER(frame.own(Ref(memory)));
  if (!holds(*view, type) || !PyBuffer_IsContiguous(view, 'C')) return nullptr;
  if (writable && view->readonly) return frame.refuse("the buffer is read-only"), nullptr;
  frame.depends_on(memory);
  return view;
}

// The items of a sequence or set. Strings and one-shot iterators are neither.
PyObject* items_of(PyObject* python, const Use& element, Frame& frame) {
  if (PyTuple_Check(python)) return python;
  bool is_byte = element.kind <= Kind::Int && element.type->size == 1;
  if (PyUnicode_Check(python) || PyDict_Check(python) ||
      ((PyBytes_Check(python) || PyByteArray_Check(python)) && !is_byte)) {
    return nullptr;
  }
  if (!PyList_Check(python) && !PyAnySet_Check(python) && support("_values.is_collection", "(O)", python) != Py_True)
    return nullptr;
  // Loading an item can run Python code, which must not be able to change the items.
  PyObject* items = PySequence_Tuple(python);
  return items ? frame.own(Ref(items)) : (PyErr_Clear(), nullptr);
}

// Loads the numbers of a list or tuple straight into C++ memory.
bool fill_numbers(const Use& element, PyObject* items, Py_ssize_t count, char* memory, Frame& frame) {
  const Type& type = *element.type;
  for (Py_ssize_t index = 0; index < count; ++index, memory += type.size) {
    if (index >= PySequence_Fast_GET_SIZE(items)) return frame.refuse("the list changed while it was read");
    PyObject* item = PySequence_Fast_GET_ITEM(items, index);
    Slot slot;
    if (type.kind == Kind::Float && type.size == 8 && PyFloat_CheckExact(item)) {
      put<double>(memory, PyFloat_AS_DOUBLE(item));
      continue;
    }
    bool is_small = type.kind == Kind::Int && PyLong_CheckExact(item) && small_int(item, slot.i) && fits(type, slot.i);
    if (!is_small && !load(element, share(item), slot, frame)) return false;
    write_number(type, memory, slot);
  }
  return true;
}

PyObject* numbers_of(PyObject* python, const Use& element, Frame& frame) {
  return PyList_CheckExact(python) ? python : items_of(python, element, frame);
}

bool load_sequence(const Type& type, PyObject* python, void* container, Frame& frame) {
  const Use& element = type.parts[0];
  bool is_flat = is_number(element.kind) && type.can(opData) && type.can(opResize);
  std::vector<Ref>* sources = is_flat ? std::exchange(frame.sources, nullptr) : frame.sources;
  Py_buffer* view = is_flat ? borrow_buffer(python, *element.type, false, frame) : nullptr;
  frame.sources = sources;
  if (view && view->ndim == 1) {
    type.run(opResize, slot_of(container), slot_of_number(view->len / view->itemsize));
    if (view->len) std::memcpy(type.run(opData, slot_of(container)).p, view->buf, view->len);
    return true;
  }
  PyObject* items = is_flat ? numbers_of(python, element, frame) : items_of(python, element, frame);
  if (!items) return false;
  Py_ssize_t count = PySequence_Fast_GET_SIZE(items);
  if (is_flat) {
    type.run(opResize, slot_of(container), slot_of_number(count));
    return fill_numbers(element, items, count, static_cast<char*>(type.run(opData, slot_of(container)).p), frame);
  }
  if (type.is(kFixed) && type.run(opSize, slot_of(container)).i != count) return frame.refuse("the length is wrong");
  if (type.can(opReserve)) type.run(opReserve, slot_of(container), slot_of_number(count));
  for (Py_ssize_t index = 0; index < count; ++index) {
    Slot slot;
    if (!load(element, PyTuple_GET_ITEM(items, index), slot, frame)) return false;
    if (frame.rehearsal) continue;
    type.is(kFixed) ? type.run(opSet, slot_of(container), slot_of_number(index), slot)
                    : type.run(opAppend, slot_of(container), slot);
  }
  return true;
}

bool load_mapping(const Type& type, PyObject* python, void* container, Frame& frame) {
  if (!PyDict_Check(python) && !(PyMapping_Check(python) && PyObject_HasAttrString(python, "items"))) return false;
  PyObject* items = frame.own(Ref(PyMapping_Items(python)));
  for (Py_ssize_t index = 0; index < PyList_GET_SIZE(items); ++index) {
    PyObject *key, *value;
    if (!PyArg_UnpackTuple(PyList_GET_ITEM(items, index), "item", 2, 2, &key, &value)) throw_python_error();
    Slot slots[2];
    if (!load(type.parts[0], key, slots[0], frame) || !load(type.parts[1], value, slots[1], frame)) return false;
    if (!frame.rehearsal) type.run(opSet, slot_of(container), slots[0], slots[1]);
  }
  return true;
}

bool load_alternative(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  const Pass furthest = frame.pass;
  for (Pass pass : {Pass::Exact, Pass::Standard, Pass::Implicit}) {
    for (std::size_t index = 0; pass <= furthest && index < type.parts.size(); ++index) {
      frame.pass = pass;
      Slot item;
      bool loaded = load(type.parts[index], python, item, frame);
      frame.pass = furthest;
      if (!loaded) continue;
      if (!frame.rehearsal) slot.p = frame.own(type.run(opMake, item, slot_of_number(index)).p, type.destroy);
      return true;
    }
  }
  return false;
}

bool load_tuple(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (!(PyTuple_Check(python) || PyList_Check(python)) || !type.can(opMake)) return false;
  PyObject* items = frame.own(Ref(PySequence_Tuple(python)));
  if (static_cast<std::size_t>(PyTuple_GET_SIZE(items)) != type.parts.size()) return false;
  std::vector<Slot> slots(type.parts.size() + 1);
  for (std::size_t index = 0; index < type.parts.size(); ++index) {
    if (!load(type.parts[index], PyTuple_GET_ITEM(items, index), slots[index + 1], frame)) return false;
  }
  if (frame.rehearsal) return true;
  type.operations[opMake](slots.data());
  slot.p = frame.own(slots[0].p, type.destroy);
  return true;
}

bool is_mutable(const Use& use) { return use.is(kRef | kPtr | kBuffer) && !use.is(kConst | kInOut); }

bool load_collection(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  Object* view = Py_TYPE(python) == type.python ? sole_object(python) : nullptr;
  if (view && use.is(kRef | kPtr | kBuffer) && !use.is(kInOut)) {
    slot.p = usable(view);
    frame.depends_on(python);
    return !view->read_only || use.is(kConst) || frame.refuse("the container is read-only");
  }
  // What C++ changes is written back, so it has to be something that can change.
  if (is_mutable(use) && !PyList_Check(python) && !PyDict_Check(python) && !PySet_Check(python)) return false;
  if (!type.can(opNew)) return false;
  slot.p = frame.own(type.run(opNew).p, type.destroy);
  return type.kind == Kind::Mapping ? load_mapping(type, python, slot.p, frame)
                                    : load_sequence(type, python, slot.p, frame);
}

}  // namespace

// Numbers are read in place. For other elements `use.type` is the vector that stores them.
bool load_buffer(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  slot = {};
  if (python == Py_None) return !use.is(kNonNull);
  if (type.kind == Kind::Sequence) {
    const Use& element = type.parts[0];
    Object* object = nullptr;
    if (element.kind == Kind::Class && !element.is(kPtr) && (slot.p = pointer_to(python, element.type, object))) {
      if (object && object->read_only && !use.is(kConst)) return frame.refuse("the object is read-only");
      slot.n = 1;
      frame.depends_on(python);
    } else {
      Slot storage;
      if (!load_collection(use, python, storage, frame)) return false;
      slot.p = type.run(opData, storage).p;
      slot.n = type.run(opSize, storage).i;
    }
  } else if (Py_buffer* view = borrow_buffer(python, type, !use.is(kConst), frame)) {
    slot.p = view->buf;
    slot.n = view->len / type.size;
  } else if (type.kind == Kind::Void) {
    Object* handle = use.link ? nullptr : find_object(python);
    if (!handle || handle->type->key != "void_p") return false;
    slot.p = usable(handle);
    return true;
  } else {
    Use element;
    element.type = &type;
    element.kind = type.kind;
    bool may_copy = use.is(kConst) ? frame.pass != Pass::Exact || !PyObject_CheckBuffer(python) : PyList_Check(python);
    PyObject* items = may_copy ? numbers_of(python, element, frame) : nullptr;
    if (!items) return false;
    slot.n = PySequence_Fast_GET_SIZE(items);
    slot.p = frame.own(std::calloc(slot.n + 1, type.size), std::free);
    if (!slot.p) throw std::bad_alloc();
    if (!fill_numbers(element, items, slot.n, static_cast<char*>(slot.p), frame)) return false;
  }
  return slot.n >= use.least || frame.refuse("the buffer is too short");
}

bool load_container(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  switch (use.kind) {
    case Kind::Optional:
      if (python != Py_None) return load_alternative(type, python, slot, frame);
      load_default(use, slot, frame);
      return true;
    case Kind::Variant:
      return load_alternative(type, python, slot, frame);
    case Kind::Tuple:
      return load_tuple(type, python, slot, frame);
    case Kind::Span: {
      Slot memory;
      if (type.parts.size() < 2 || python == Py_None || !load_buffer(type.parts[1], python, memory, frame))
        return false;
      slot.p = frame.own(type.run(opMake, memory).p, type.destroy);
      return true;
    }
    default:
      return load_collection(use, python, slot, frame);
  }
}

void write_back(const Use& use, PyObject* python, Slot slot) {
  if (use.kind == Kind::Span && use.type->parts.size() == 2) {
    Slot memory = use.type->run(opData, slot);
    memory.n = use.type->run(opSize, slot).i;
    return write_back(use.type->parts[1], python, memory);
  }
  if (!is_mutable(use) || !(PyList_Check(python) || PyDict_Check(python) || PySet_Check(python))) return;
  Giving giving;
  giving.mode = Mode::Copy;
  if (!use.is(kBuffer)) {
    giving.mode = Mode::Move;
    if (is_container(use.kind))
      support("_values.refill", "(ON)", python, container_to_python(*use.type, slot.p, giving));
    return;
  }
  for (std::size_t index = 0; index < slot.n; ++index) {
    Use element = use.kind == Kind::Sequence ? use.type->parts[0] : use;
    char* address = static_cast<char*>(slot.p) +
                    index * (element.is(kPtr) && use.kind == Kind::Sequence ? sizeof(void*) : element.type->size);
    Slot item = slot_of(address);
    if (is_number(element.kind) || element.kind == Kind::Enum) {
      item = read_number(*element.type, address);
    } else if (element.is(kPtr)) {
      item.p = *reinterpret_cast<void**>(address);
    } else if (element.kind != Kind::Class) {
      return;
    }
    checked(PyList_SetItem(python, index, to_python(element, item, giving)));
  }
}

const char* buffer_format(const Type& type) {
  if (type.kind == Kind::Bool) return "?";
  if (type.kind == Kind::Float) return type.size == 4 ? "f" : "d";
  static const char* const formats[][4] = {{"B", "H", "I", "L"}, {"b", "h", "i", "l"}};
  return formats[type.is(kSigned)][__builtin_ctzl(type.size)];
}

Slot read_number(const Type& type, const void* address) {
  Slot slot{};
  if (type.kind == Kind::Float) {
    slot.d = type.size == 4 ? *static_cast<const float*>(address) : *static_cast<const double*>(address);
    return slot;
  }
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  std::memcpy(&slot.u, address, type.size);
  int unused_bits = 64 - 8 * type.size;
  if (type.is(kSigned)) slot.i = static_cast<long long>(slot.u << unused_bits) >> unused_bits;
  return slot;
}

}  // namespace bwrt
