// Visiting the parts of a C++ value: its elements, its keys and values, or its current alternative.
#pragma once

#include <bindwright/table.h>

#include <type_traits>

#include "python/api.h"
#include "python/errors.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {

// A thunk that walks finds one of these in slot 3, and reports each part to it through table.h's `visit`.
struct Walker {
  bool (*on_part)(void* context, int part, Slot item);  // returns whether to go on
  void* context;
};

// Calls `on_part(part, item)` for all that the thunk reports. `part` is an index into the type's `parts`.
// The walk of a container stops early if `on_part` returns false.
template <class OnPart>
void walk(Thunk each, void* value, OnPart on_part) {
  auto call = [](void* context, int part, Slot item) {
    OnPart& function = *static_cast<OnPart*>(context);
    if constexpr (std::is_void_v<decltype(function(part, item))>) {
      function(part, item);
      return true;
    } else {
      return function(part, item);
    }
  };
  Walker walker{call, &on_part};
  Slot slots[] = {{}, slot_of(value), {}, slot_of(&walker)};
  each(slots);
}

template <class OnPart>
void walk(const Type& type, void* value, OnPart on_part) {
  if (!type.can(Operation::Each)) raise(PyExc_TypeError, "%s cannot be read", type.name());
  walk(type.thunk(Operation::Each), value, on_part);
}

}  // namespace bwrt
