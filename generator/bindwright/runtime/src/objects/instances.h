// Making wrappers, freeing them, and finding the Object in one.
#pragma once

#include "objects/object.h"
#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// The type of every bound class. All generated modules share it.
extern PyTypeObject* metaclass;

// A new reference to a wrapper that has no value yet.
Object* new_wrapper(Type* type);

// Frees a wrapper from new_wrapper() that no longer holds anything.
void free_wrapper(Object* object);

// The `tp_new` of every class. It is slower than new_wrapper(), but works for Python subclasses too.
PyObject* new_instance(PyTypeObject* type, PyObject*, PyObject*);

// The Object in any Python object, or null. With `type`, only an Object of that class or a derived one will do.
Object* find_object(PyObject* instance, const Type* type = nullptr);

// The C++ object in an instance of a hand-written class that derives from `type`.
void* foreign_pointer(PyObject* instance, Type* type);

// Keeps `kept` alive for as long as an instance of a hand-written class.
void keep_in_foreign(PyObject* instance, PyObject* kept);

}  // namespace bwrt
