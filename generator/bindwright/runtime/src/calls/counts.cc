#include "calls/counts.h"

#include <cstdint>

#include "conversion/load_buffer.h"
#include "tables/type.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// The buffer's length, in the unit of its count.
std::size_t length_of(const Use& use, const Slot& buffer) {
  if (!use.is(UseFlag::CountsBytes) || buffer.n == kUnknownLength) return buffer.n;
  return buffer.n * element_size(use);
}

bool count_fits(const Use& use, const Slot& buffer, const Use& count_use, const Slot& count) {
  if (!buffer.p && use.is(UseFlag::Nullable)) return true;
  // By custom, a negative length beside text means that the text ends at its NUL.
  bool is_text = buffer.p && !use.is(UseFlag::Buffer);
  if (is_text && count_use.type->is(TypeFlag::Signed) && count.i < 0) return true;
  return count.u <= length_of(use, buffer);
}

// The largest `size_t` is `npos`, or its like, and says the same as a negative length does.
bool is_text_of_any_length(const Use& use, PyObject* given, const Slot& count) {
  bool ends_in_nul = given && (PyBytes_Check(given) || PyUnicode_Check(given));
  return count.u == SIZE_MAX && ends_in_nul && use.is(UseFlag::Text) && use.is(UseFlag::Const);
}

// Buffers can share a count. Its `n` records that one of them, which was not None, has set it.
bool set_count(const Use& use, const Slot& buffer, const Use& count_use, Slot& count, Frame& frame) {
  std::size_t length = length_of(use, buffer);
  if (length == kUnknownLength) return frame.refuse("nothing says how long that memory is, so give its count");
  if (length > count_use.type->highest) return frame.refuse("the buffer is too long for its count");
  bool is_set = count.n;
  if (is_set && !buffer.p) return use.is(UseFlag::Nullable) || !count.u || frame.refuse("only one buffer is None");
  if (is_set && count.u != length) return frame.refuse("the buffers differ in length");
  count.u = length;
  count.n = buffer.p || !use.is(UseFlag::Nullable);
  return true;
}

}  // namespace

bool fill_counts(LoadedArguments& loaded, Frame& frame) {
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    if (!use.count_slot) continue;
    std::size_t count_index = use.count_slot - 1;
    // Only C++ knows a default that is not a literal.
    if (count_index >= loaded.count) continue;
    const Use& count_use = loaded.params[count_index];
    Slot &buffer = loaded.slot_for(index), &count = loaded.slot_for(count_index);
    if (!loaded.given[count_index] && count_use.is(UseFlag::Count)) {
      if (!set_count(use, buffer, count_use, count, frame)) return false;
      continue;
    }
    // A default of -1 or npos is the library's own way to say that no count was given.
    bool is_sentinel = !loaded.given[count_index] && count.i < 0;
    if (is_sentinel || count_fits(use, buffer, count_use, count)) continue;
    if (is_text_of_any_length(use, loaded.given[index], count)) continue;
    return frame.refuse("the count is more than the buffer holds");
  }
  return true;
}

}  // namespace bwrt
