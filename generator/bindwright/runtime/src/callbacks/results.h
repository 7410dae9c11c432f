// A callback's result that C++ goes on using, such as a `const std::string&`, has to be kept. A callback that gives
// the same value each time must not use more memory each time, so such results are remembered by value.
#pragma once

#include <bindwright/table.h>

#include "conversion/frame.h"
#include "objects/object.h"
#include "python/api.h"
#include "tables/use.h"

namespace bwrt {

// Loads the result, and makes `keeper` keep what that needs. With no keeper, the module does.
void load_kept_result(const Use& result, PyObject* returned, Slot& slot, Frame& frame, Object* keeper);

}  // namespace bwrt
