// Python to C++: numbers, text and callables, and the choice of loader.
#include <cfloat>
#include <cmath>

#include "call.h"

namespace bwrt {
namespace {

constexpr const char* kOutOfRange = "a number is out of range for its C++ type";

bool is_numpy(PyObject* python, const char* prefix) { return starts_with(Py_TYPE(python)->tp_name, prefix); }

bool is_bool(PyObject* python) { return PyBool_Check(python) || is_numpy(python, "numpy.bool"); }

bool mismatch() {
  if (!PyErr_ExceptionMatches(PyExc_Exception)) throw_python_error();
  PyErr_Clear();
  return false;
}

bool load_integer(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  int overflow = 0;
  slot.i = PyLong_AsLongLongAndOverflow(python, &overflow);
  if (slot.i == -1 && PyErr_Occurred()) return mismatch();
  if (!overflow) return fits(type, slot.i) || frame.refuse(kOutOfRange);
  if (overflow < 0 || type.highest != ~0ull) return frame.refuse(kOutOfRange);
  slot.u = PyLong_AsUnsignedLongLong(Ref(PyNumber_Index(python)));
  return !PyErr_Occurred() || mismatch() || frame.refuse(kOutOfRange);
}

bool load_int(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (!PyIndex_Check(python)) return false;
  bool is_exact = PyLong_CheckExact(python) || is_numpy(python, "numpy.int") || is_numpy(python, "numpy.uint");
  return (is_exact || frame.pass != Pass::Exact) && load_integer(type, python, slot, frame);
}

bool load_float(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (!PyFloat_Check(python)) {
    if (frame.pass == Pass::Exact && !(type.size == 4 && is_numpy(python, "numpy.float32"))) return false;
    PyNumberMethods* number = Py_TYPE(python)->tp_as_number;
    if (!number || !(number->nb_float || number->nb_index)) return false;
    if (PySequence_Check(python) || is_numpy(python, "numpy.complex")) return false;
  }
  slot.d = PyFloat_AsDouble(python);
  if (slot.d == -1 && PyErr_Occurred()) return mismatch();
  bool overflows = type.size == 4 && std::isfinite(slot.d) && std::isinf(static_cast<float>(slot.d));
  return !overflows || frame.refuse(kOutOfRange);
}

bool load_char(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (type.size == 1) {
    Slot text;
    if (!load_text(python, text, frame) || text.n != 1) return false;
    slot.i = *static_cast<char*>(text.p);
    return true;
  }
  if (!PyUnicode_Check(python) || PyUnicode_GET_LENGTH(python) != 1) return false;
  slot.u = PyUnicode_READ_CHAR(python, 0);
  return type.size == 4 || slot.u <= 0xffff || frame.refuse(kOutOfRange);
}

bool load_enum(Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (Py_TYPE(python) == type.python) {
    static PyObject* value = PyUnicode_InternFromString("_value_");
    return load_integer(type, type.is(kScoped) ? Ref(PyObject_GetAttr(python, value)) : share(python), slot, frame);
  }
  // Flags that were or-ed together are plain ints.
  bool is_int = PyLong_CheckExact(python) || (is_numpy(python, "numpy.") && PyIndex_Check(python));
  return is_int && !type.is(kScoped) && frame.pass != Pass::Exact && load_integer(type, python, slot, frame);
}

bool load_c_string(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  if (python == Py_None) {
    slot = {};
    return !use.is(kNonNull);
  }
  if (!use.is(kSized) && !PyUnicode_Check(python) && !PyBytes_Check(python)) return false;
  if (!load_text(python, slot, frame)) return false;
  return use.is(kSized) || !std::memchr(slot.p, 0, slot.n) || frame.refuse("a NUL would cut the string short");
}

bool load_string(PyObject* python, Slot& slot, Frame& frame) {
  std::vector<Ref>* sources = std::exchange(frame.sources, nullptr);
  bool loaded = load_text(python, slot, frame);
  frame.sources = sources;
  if (loaded) slot.p = frame.new_string(static_cast<const char*>(slot.p), slot.n);
  return loaded;
}

bool load_other_text(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (type.is(kPath)) {
    PyObject* path = PyOS_FSPath(python);
    if (!path) return mismatch();
    python = frame.own(Ref(path));
  }
  if (type.is(kWide)) {
    if (!PyUnicode_Check(python)) return false;
    const char* codec = type.parts[0].type->size == 2 ? "utf-16-le" : "utf-32-le";
    python = frame.own(Ref(PyUnicode_AsEncodedString(python, codec, "surrogatepass")));
  }
  if (!load_text(python, slot, frame)) return false;
  if (type.is(kWide)) slot.n /= type.parts[0].type->size;
  slot.p = frame.own(type.run(opMake, slot).p, type.destroy);
  return true;
}

bool load_function(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  if (Object* object = Py_TYPE(python) == type.python ? sole_object(python) : nullptr) {
    if (use.is(kSelf)) return slot.p = usable(object), true;
    // A bare copy would leave behind what its wrapper keeps alive.
    bool needs_wrapper = object->keeps_any() && type.can(opMake);
    slot.p = (needs_wrapper ? type.run(opMake, slot_of(python)) : type.run(opCopy, slot_of(usable(object)))).p;
  } else if (python == Py_None && !use.is(kNonNull)) {
    slot.p = type.run(opNew).p;
  } else if (PyCallable_Check(python) && type.can(opMake)) {
    slot.p = type.run(opMake, slot_of(python)).p;
  } else {
    return false;
  }
  frame.own(slot.p, type.destroy);
  return true;
}

bool load_by_caster(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  Slot slots[] = {{}, slot_of(python), slot_of_number(frame.pass != Pass::Exact)};
  if (type.can(opLoad)) type.operations[opLoad](slots);
  if ((slot.p = slots[0].p)) frame.own(slots[1].p, type.unload);
  return slot.p;
}

}  // namespace

bool load_text(PyObject* python, Slot& slot, Frame& frame) {
  if (PyUnicode_Check(python)) {
    Py_ssize_t size = 0;
    if ((slot.p = const_cast<char*>(PyUnicode_AsUTF8AndSize(python, &size)))) {
      slot.n = size;
      frame.depends_on(python);
      return true;
    }
    PyErr_Clear();
    python = PyUnicode_AsEncodedString(python, "utf-8", "surrogateescape");
    if (!python) return mismatch() || frame.refuse("the string has a lone surrogate");
    frame.own(Ref(python));
  } else if (PyByteArray_Check(python) || PyMemoryView_Check(python)) {
    python = frame.own(Ref(PyBytes_FromObject(python)));
  } else if (!PyBytes_Check(python)) {
    return false;
  }
  slot.p = PyBytes_AS_STRING(python);
  slot.n = PyBytes_GET_SIZE(python);
  frame.depends_on(python);
  return true;
}

bool load(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  if (use.is(kBuffer)) return load_buffer(use, python, slot, frame);
  if (python == Py_None && use.is(kPtr) && use.kind >= Kind::String && use.kind != Kind::Class) {
    slot = {};
    return !use.is(kNonNull);
  }
  switch (use.kind) {
    case Kind::Nothing:
      return python == Py_None;
    case Kind::Bool:
      if (is_bool(python)) return slot.i = checked(PyObject_IsTrue(python)), true;
      return frame.pass == Pass::Implicit && PyLong_CheckExact(python) && small_int(python, slot.i) && slot.u <= 1;
    case Kind::Char:
      return load_char(*use.type, python, slot, frame);
    case Kind::Int:
      return load_int(*use.type, python, slot, frame);
    case Kind::Float:
      return load_float(*use.type, python, slot, frame);
    case Kind::Enum:
      return load_enum(*use.type, python, slot, frame);
    case Kind::CString:
      return load_c_string(use, python, slot, frame);
    case Kind::StringView:
      return load_text(python, slot, frame);
    case Kind::String:
      return load_string(python, slot, frame);
    case Kind::Text:
      return load_other_text(*use.type, python, slot, frame);
    case Kind::Class:
      return load_object(use, python, slot, frame);
    case Kind::Unique:
      return load_unique(use, python, slot, frame);
    case Kind::Shared:
      return load_shared(use, python, slot, frame);
    case Kind::Function:
      return load_function(use, python, slot, frame);
    case Kind::Caster:
      return load_by_caster(*use.type, python, slot, frame);
    case Kind::Callable:
      slot.p = python == Py_None ? nullptr : python;
      // C never says when it is done with a callback.
      if (static bool counted; slot.p && !std::exchange(counted, true)) ++live_callbacks;
      frame.depends_on(python);
      return slot.p ? PyCallable_Check(python) : !use.is(kNonNull);
    default:
      return load_container(use, python, slot, frame);
  }
}

void load_default(const Use& use, Slot& slot, Frame& frame) {
  slot = {};
  if (use.kind == Kind::String) {
    slot.p = frame.new_string("", 0);
  } else if (use.kind > Kind::String && !(use.kind == Kind::Class && use.is(kPtr))) {
    slot.p = frame.own(use.type->run(opNew).p, use.type->destroy);
  }
}

void load_or_raise(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  for (Pass pass : {Pass::Exact, Pass::Standard, Pass::Implicit}) {
    frame.pass = pass;
    if (load(use, python, slot, frame)) return;
  }
  raise(PyExc_TypeError, "C++ needs %s here, and this %s will not do%s%s", std::string(use.type->key).c_str(),
        Py_TYPE(python)->tp_name, frame.why ? ": " : "", frame.why ? frame.why : "");
}

}  // namespace bwrt
