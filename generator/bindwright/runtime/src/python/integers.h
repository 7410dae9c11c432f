// Shortcuts into and out of Python's `int`.
#pragma once

#include <iterator>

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

// Python has one object for each of these, which is quicker to find here than through a call.
inline PyObject* smallest_ints[257];

inline void find_smallest_ints() {
  for (std::size_t value = 0; value < std::size(smallest_ints); ++value)
    smallest_ints[value] = PyLong_FromSize_t(value);
}

BW_INLINE PyObject* new_int(long long value) {
  bool is_small = static_cast<unsigned long long>(value) < std::size(smallest_ints);
  return is_small ? Py_NewRef(smallest_ints[value]) : PyLong_FromLong(value);
}

}  // namespace bwrt
