// Filling a Type in.
#pragma once

#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {

// Reads the parts and the operations from the type's table. Its members are left to module/.
void parse_type(Type& type);

Type* new_builtin_type(const Builtin& builtin);

}  // namespace bwrt
