#include "conversion/load_number.h"

#include <cmath>
#include <cstring>

#include "conversion/load.h"
#include "conversion/load_text.h"
#include "python/errors.h"
#include "python/reference.h"
#include "python/text.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

constexpr const char* kOutOfRange = "a number is out of range for its C++ type";

// NumPy's scalars are known by name, so that NumPy need not be installed.
bool is_numpy(PyObject* python, const char* prefix) { return starts_with(Py_TYPE(python)->tp_name, prefix); }

bool load_in_range(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  int overflow = 0;
  slot.i = PyLong_AsLongLongAndOverflow(python, &overflow);
  if (slot.i == -1 && PyErr_Occurred()) return error_as_mismatch();
  if (!overflow) return fits(type, slot.i) || frame.refuse(kOutOfRange);
  // Only an unsigned 64-bit type holds anything that a long long does not.
  if (overflow < 0 || type.highest != ~0ull) return frame.refuse(kOutOfRange);
  slot.u = PyLong_AsUnsignedLongLong(Ref(PyNumber_Index(python)));
  if (!PyErr_Occurred()) return true;
  error_as_mismatch();
  return frame.refuse(kOutOfRange);
}

}  // namespace

bool load_bool(PyObject* python, Slot& slot, Frame& frame) {
  if (PyBool_Check(python) || is_numpy(python, "numpy.bool")) {
    slot.i = checked(PyObject_IsTrue(python));
    return true;
  }
  // As a last resort, 0 and 1 will do.
  return frame.pass == Pass::Implicit && PyLong_CheckExact(python) && small_int(python, slot.i) && slot.u <= 1;
}

bool load_char(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (type.size == 1) {
    Slot text;
    // C libraries also use a `char` as a flag or a small number.
    if (PyLong_Check(python))
      return frame.pass == Pass::Implicit && small_int(python, slot.i) && slot.i >= -128 && slot.i < 256;
    if (!load_string_view(python, text, frame) || text.n != 1) return false;
    slot.i = *static_cast<char*>(text.p);
    return true;
  }
  if (!PyUnicode_Check(python) || PyUnicode_GET_LENGTH(python) != 1) return false;
  slot.u = PyUnicode_READ_CHAR(python, 0);
  return type.size == 4 || slot.u <= 0xffff || frame.refuse(kOutOfRange);
}

bool load_int(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (!PyIndex_Check(python)) return false;
  bool is_exact = PyLong_CheckExact(python) || is_numpy(python, "numpy.int") || is_numpy(python, "numpy.uint");
  if (!is_exact && frame.pass == Pass::Exact) return false;
  if (load_in_range(type, python, slot, frame)) return true;
  frame.has_refused_integer = true;
  return false;
}

bool load_wide(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (!PyIndex_Check(python) || (PyBool_Check(python) && frame.pass == Pass::Exact)) return false;
  Ref number(PyNumber_Index(python));
  Ref upper(PyNumber_Rshift(number, Ref(PyLong_FromLong(64))));
  slot.u = PyLong_AsUnsignedLongLongMask(number);
  slot.n = type.is(TypeFlag::Signed) ? PyLong_AsLongLong(upper) : PyLong_AsUnsignedLongLong(upper);
  if (!PyErr_Occurred()) return true;
  error_as_mismatch();
  frame.has_refused_integer = true;
  return frame.refuse(kOutOfRange);
}

bool load_float(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (!PyFloat_Check(python)) {
    if (frame.pass == Pass::Exact && !(type.size == 4 && is_numpy(python, "numpy.float32"))) return false;
    PyNumberMethods* number = Py_TYPE(python)->tp_as_number;
    if (!number || !(number->nb_float || number->nb_index)) return false;
    if (PySequence_Check(python) || is_numpy(python, "numpy.complex")) return false;
  }
  slot.d = PyFloat_AsDouble(python);
  if (slot.d == -1 && PyErr_Occurred()) return error_as_mismatch();
  bool overflows = type.size == 4 && std::isfinite(slot.d) && std::isinf(static_cast<float>(slot.d));
  if (overflows) return frame.refuse(kOutOfRange);
  if (!frame.has_refused_integer || !PyLong_Check(python)) return true;
  Ref rounded(PyFloat_FromDouble(type.size == 4 ? static_cast<float>(slot.d) : slot.d));
  return checked(PyObject_RichCompareBool(rounded, python, Py_EQ)) ||
         frame.refuse("no integer type here holds the number, and a floating one would round it");
}

bool load_long_float(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  bool is_long = is_numpy(python, "numpy.longdouble") || is_numpy(python, "numpy.float128");
  if (is_long) slot.d = PyFloat_AsDouble(python);
  if (!is_long && !load_float(type, python, slot, frame)) return false;
  double rest = 0;
  if ((is_long || PyLong_Check(python)) && std::isfinite(slot.d)) {
    Ref rounded(is_long ? PyFloat_FromDouble(slot.d) : PyLong_FromDouble(slot.d));
    rest = PyFloat_AsDouble(Ref(PyNumber_Subtract(python, rounded)));
  }
  std::memcpy(&slot.n, &rest, sizeof rest);
  return true;
}

bool load_slice(PyObject* python, Slot& slot, Frame& frame) {
  if (!PySlice_Check(python)) return false;
  Py_ssize_t start, stop, step;
  checked(PySlice_Unpack(python, &start, &stop, &step));
  if (start < 0 || stop < 0 || stop == PY_SSIZE_T_MAX || step != 1) {
    return frame.refuse("nothing says how long that memory is, so a slice needs an end, and can have no step");
  }
  slot.i = start;
  slot.n = stop > start ? stop - start : 0;
  return true;
}

bool load_enum(Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (Py_TYPE(python) == type.python) {
    static PyObject* value = PyUnicode_InternFromString("_value_");
    return load_in_range(type, type.is(TypeFlag::Scoped) ? Ref(PyObject_GetAttr(python, value)) : share(python), slot,
                         frame);
  }
  // Flags that were or-ed together are plain ints.
  bool is_int = PyLong_CheckExact(python) || (is_numpy(python, "numpy.") && PyIndex_Check(python));
  return is_int && !type.is(TypeFlag::Scoped) && frame.pass != Pass::Exact && load_in_range(type, python, slot, frame);
}

}  // namespace bwrt
