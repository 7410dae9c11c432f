// The type of every bound class.
#pragma once

#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// Sets `process` and `metaclass`. All generated modules share the latter, so that a Python class can derive from
// classes of several.
void find_metaclass();

// The name of the type of a static variable's descriptor. Each module has its own such type, so the shared metaclass
// knows them by name.
constexpr const char* kStaticPropertyTypeName = "bindwright.static_property";

// The Type of a bound class. Null for any other object, and for a Python subclass.
Type* type_of_class(PyObject* python);

void set_type_of_class(PyObject* python, Type* type);

// Makes calling the class go straight to construct(). This lasts until its `__init__` or `__new__` is assigned.
void use_fast_construction(Type& type);

}  // namespace bwrt
