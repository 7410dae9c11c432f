// Defining the runtime's own Python types.
#pragma once

#include "python/api.h"

namespace bwrt {

// An immutable type that Python code cannot instantiate.
PyTypeObject* make_type(const char* name, int size, unsigned long flags, PyType_Slot* slots);

template <class Pointer>
PyType_Slot python_slot(int id, Pointer pointer) {
  return {id, reinterpret_cast<void*>(pointer)};
}

}  // namespace bwrt
