// Enums and hand-written modules. Such a module takes and returns our enum, unless one binds that C++ enum itself.
#pragma once

#include "tables/type.h"

namespace bwrt {

// For an enum whose Python class has been made.
void register_enum(const Type& type);

}  // namespace bwrt
