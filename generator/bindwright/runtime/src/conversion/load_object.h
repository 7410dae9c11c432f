// Loading objects of bound classes, plain or in smart pointers.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "objects/object.h"
#include "python/api.h"
#include "tables/type.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {

bool load_object(const Use& use, PyObject* python, Slot& slot, Frame& frame);
bool load_unique(const Use& use, PyObject* python, Slot& slot, Frame& frame);
bool load_shared(const Use& use, PyObject* python, Slot& slot, Frame& frame);

// The address of the `type` in a Python object, or null if it has none. This also sets `object`, which stays null
// for an instance of a hand-written class.
void* pointer_to(PyObject* python, Type* type, Object*& object);

// Whether C++ could change the caller's own object through this parameter, so that a read-only one will not do.
BW_INLINE bool needs_writable(const Use& use) {
  return !use.is(UseFlag::Const) && use.is(UseFlag::Ref | UseFlag::Ptr | UseFlag::Self);
}

// Hook: a new wrapper of the `type` that C++ would convert the value to, or null if there is no such conversion.
inline PyObject* (*convert_implicitly)(Type* type, PyObject* python) = nullptr;

}  // namespace bwrt
