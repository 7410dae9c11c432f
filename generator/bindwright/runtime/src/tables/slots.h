// Making the slots that thunks take.
#pragma once

#include <bindwright/table.h>

#include <string>

namespace bwrt {

inline Slot slot_of(const void* address) {
  Slot slot{};
  slot.p = const_cast<void*>(address);
  return slot;
}

inline Slot slot_of_number(long long number) {
  Slot slot{};
  slot.i = number;
  return slot;
}

// Room for a std::string that is constructed in place. Slot 0 points at one when a thunk starts, for its result.
struct StringStorage {
  alignas(std::string) char bytes[sizeof(std::string)];
};

}  // namespace bwrt
