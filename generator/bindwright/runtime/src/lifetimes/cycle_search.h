// Which wrappers are on a cycle of owners and kept objects.
#pragma once

#include "objects/object.h"

namespace bwrt {

// One search answers for all that it reaches, so asking about each link of a chain takes linear time in all.
bool is_on_cycle(Object* object);

}  // namespace bwrt
