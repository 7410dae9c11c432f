// Making the Python class or enum of a type.
#pragma once

#include "tables/type.h"

namespace bwrt {

// What the hook `create_python_type` points to. A bound class gets its members later, once all classes exist.
void create_class_or_enum(Type* type);

}  // namespace bwrt
