// The arguments of one attempt to call an overload by the general path.
#pragma once

#include <bindwright/table.h>

#include <vector>

#include "conversion/frame.h"
#include "python/api.h"
#include "python/reference.h"
#include "tables/overload.h"
#include "tables/use.h"

namespace bwrt {

struct LoadedArguments {
  // `given` and `slots` are the caller's, with room for each parameter, and in `slots` for the result too.
  LoadedArguments(const Overload& overload, PyObject** given, Slot* slots)
      : params(overload.params), given(given), slots(slots) {}

  Slot& slot_for(std::size_t parameter) const { return slots[parameter + 1]; }

  const std::vector<Use>& params;
  PyObject** given;  // the argument for each parameter, or null
  Slot* slots;
  std::size_t count = 0;               // how many parameters were loaded; C++ itself supplies the defaults of the rest
  std::vector<Ref> kept;               // what C++ may store
  std::vector<std::size_t> kept_from;  // the parameter that each of those came from
  std::vector<Ref> pinned;             // what the call takes over, though something else points to it
  bool is_construction = false;
  bool results_keep = false;  // the result and the outputs keep `lenders`, whatever their types
  std::vector<Ref> lenders;   // what the result may point into
};

// Converts `loaded.given` into slots, with defaults, outputs and counts. On a mismatch it leaves nothing behind.
bool load_arguments(const Overload& overload, LoadedArguments& loaded, Frame& frame);

}  // namespace bwrt
