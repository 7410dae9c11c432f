// Reading and writing the fields that have an offset in place of a thunk.
#pragma once

#include <bindwright/table.h>

#include "tables/overload.h"

namespace bwrt {

// A thunk for this getter or setter, which all fields of the same type share.
Thunk field_thunk(const Overload& access);

}  // namespace bwrt
