#include "python/gil.h"

namespace bwrt {

bool python_is_usable() {
#if PY_VERSION_HEX >= 0x030D0000
  bool is_finalizing = Py_IsFinalizing();
#else
  bool is_finalizing = _Py_IsFinalizing();
#endif
  return Py_IsInitialized() && !is_finalizing;
}

void release_anywhere(PyObject* object) {
  if (!object || !python_is_usable()) return;
  Gil gil;
  Py_DECREF(object);
}

}  // namespace bwrt
