// The methods of live views. These are the primitives, and _views.py builds the list, dict and set protocols on them.
#pragma once

#include "tables/type.h"

namespace bwrt {

// Adds them all to the class of a container.
void add_view_methods(const Type& type);

}  // namespace bwrt
