// A shortcut into Python's `int`.
#pragma once

#include "python/api.h"

namespace bwrt {

// Reads the value in place, if it is small enough to be stored in one digit.
BW_INLINE bool small_int(PyObject* python, long long& value) {
  auto* number = reinterpret_cast<PyLongObject*>(python);
#if PY_VERSION_HEX >= 0x030C0000
  if (!PyUnstable_Long_IsCompact(number)) return false;
  value = PyUnstable_Long_CompactValue(number);
#else
  Py_ssize_t digits = Py_SIZE(python);
  if (digits < -1 || digits > 1) return false;
  value = digits ? digits * static_cast<long long>(number->ob_digit[0]) : 0;
#endif
  return true;
}

}  // namespace bwrt
