#include "python/native_types.h"

#include "python/errors.h"

namespace bwrt {

PyTypeObject* make_type(const char* name, int size, unsigned long flags, PyType_Slot* slots) {
  flags |= Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION;
  PyType_Spec spec = {name, size, 0, static_cast<unsigned>(flags), slots};
  return reinterpret_cast<PyTypeObject*>(checked(PyType_FromSpec(&spec)));
}

}  // namespace bwrt
