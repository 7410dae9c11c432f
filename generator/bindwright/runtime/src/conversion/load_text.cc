#include "conversion/load_text.h"

#include <cstring>
#include <utility>
#include <vector>

#include "conversion/load.h"
#include "python/reference.h"
#include "vocabulary.h"

namespace bwrt {

namespace {

bool is_path(PyObject* python, const Frame& frame) {
  static PyObject* method = PyUnicode_InternFromString("__fspath__");
  return frame.pass != Pass::Exact && _PyType_Lookup(Py_TYPE(python), method);
}

}  // namespace

bool load_string_view(PyObject* python, Slot& slot, Frame& frame) {
  if (PyUnicode_Check(python)) {
    Py_ssize_t size = 0;
    if (const char* utf8 = PyUnicode_AsUTF8AndSize(python, &size)) {
      slot.p = const_cast<char*>(utf8);
      slot.n = size;
      frame.depends_on(python);
      return true;
    }
    // It has surrogates, which may stand for bytes that came from C++ and were not UTF-8.
    PyErr_Clear();
    python = PyUnicode_AsEncodedString(python, "utf-8", "surrogateescape");
    if (!python) {
      error_as_mismatch();
      return frame.refuse("the string has a lone surrogate");
    }
    frame.own(Ref(python));
  } else if (PyByteArray_Check(python) || PyMemoryView_Check(python)) {
    python = frame.own(Ref(PyBytes_FromObject(python)));
  } else if (is_path(python, frame)) {
    return load_string_view(frame.own(Ref(PyOS_FSPath(python))), slot, frame);
  } else if (!PyBytes_Check(python)) {
    return false;
  }
  slot.p = PyBytes_AS_STRING(python);
  slot.n = PyBytes_GET_SIZE(python);
  frame.depends_on(python);
  return true;
}

bool load_c_string(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  if (python == Py_None) return load_null(use, slot);
  if (!use.is(UseFlag::Sized) && !PyUnicode_Check(python) && !PyBytes_Check(python) && !is_path(python, frame))
    return false;
  if (!load_string_view(python, slot, frame)) return false;
  return use.is(UseFlag::Sized) || !std::memchr(slot.p, 0, slot.n) || frame.refuse("a NUL would cut the string short");
}

bool load_string(PyObject* python, Slot& slot, Frame& frame) {
  // The text is copied, so nothing depends on the Python object.
  std::vector<Ref>* sources = std::exchange(frame.sources, nullptr);
  bool loaded = load_string_view(python, slot, frame);
  frame.sources = sources;
  if (loaded) slot.p = frame.new_string(static_cast<const char*>(slot.p), slot.n);
  return loaded;
}

bool load_other_text(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (type.is(TypeFlag::Path)) {
    PyObject* path = PyOS_FSPath(python);
    if (!path) return error_as_mismatch();
    python = frame.own(Ref(path));
  }
  if (type.is(TypeFlag::Wide)) {
    if (!PyUnicode_Check(python)) return false;
    const char* codec = type.parts[0].type->size == 2 ? "utf-16-le" : "utf-32-le";
    python = frame.own(Ref(PyUnicode_AsEncodedString(python, codec, "surrogatepass")));
  }
  if (!load_string_view(python, slot, frame)) return false;
  if (type.is(TypeFlag::Wide)) slot.n /= type.parts[0].type->size;
  slot.p = frame.own(type.run(Operation::Make, slot).p, type.destroy);
  return true;
}

}  // namespace bwrt
