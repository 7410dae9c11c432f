// Casting objects of bound classes, plain or in smart pointers. This decides who owns them.
#pragma once

#include "conversion/cast_options.h"
#include "objects/object.h"
#include "python/api.h"
#include "tables/type.h"
#include "tables/use.h"

namespace bwrt {

PyObject* object_to_python(const Use& use, void* value, const CastOptions& options);
PyObject* unique_to_python(Type& type, void* value, const CastOptions& options);
PyObject* shared_to_python(const Type& type, void* value, const CastOptions& options);

// What `copy.copy` gives. The copy keeps alive what the original does.
PyObject* copy_of(Object* object);

}  // namespace bwrt
