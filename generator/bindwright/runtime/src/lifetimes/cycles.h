// Garbage collection: what an object keeps, and the Python objects that its C++ fields hold.
#pragma once

#include "objects/object.h"
#include "python/api.h"

namespace bwrt {

// One Object's share of `tp_traverse`.
int traverse_object(Object* object, visitproc visit, void* arg);

// The `tp_finalize` of a class whose fields can hold Python objects, or that can share itself. The collector runs it on
// all garbage before it clears any, so the destructor finds its callbacks whole.
void before_collection(PyObject* instance);

// For an object of a Python subclass that has just been constructed. Its class may have replaced that with a __del__.
void prepare_subclass_instance(Object* object);

// One Object's share of `tp_clear`.
void break_cycle(Object* object);

}  // namespace bwrt
