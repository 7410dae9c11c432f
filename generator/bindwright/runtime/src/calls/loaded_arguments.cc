#include "calls/loaded_arguments.h"

#include <utility>

#include "calls/counts.h"
#include "calls/giving_away.h"
#include "conversion/cast_result.h"
#include "conversion/load.h"
#include "conversion/write_back.h"
#include "python/errors.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Trailing arguments that were left out are not loaded, from the first whose default is not a literal.
std::size_t count_to_load(const LoadedArguments& loaded) {
  std::size_t count = loaded.params.size();
  for (std::size_t index = count; index-- > 0;) {
    const Use& use = loaded.params[index];
    bool is_left_out = !loaded.given[index] && use.is(UseFlag::Optional) && !use.is(UseFlag::Count | UseFlag::Out);
    if (!is_left_out) break;
    if (!use.default_value) count = index;
  }
  return count;
}

PyObject* make_default(const Overload& maker) {
  StringStorage text;
  Slot result = slot_of(&text);
  maker.thunk(&result);
  return result_to_python(maker, result);
}

bool load_default_argument(const Overload& overload, const Use& use, Slot& slot, Frame& frame) {
  if (!use.default_value && !use.default_maker) {
    raise(PyExc_TypeError, "%U(): give '%U' too; only C++ knows its default, and a later argument was given",
          overload.name, use.name);
  }
  PyObject* value = use.default_value ? use.default_value : frame.own(Ref(make_default(*use.default_maker)));
  // A default must not count against its overload in a strict pass.
  Pass pass = std::exchange(frame.pass, Pass::Implicit);
  bool matches = load(use, value, slot, frame);
  frame.pass = pass;
  return matches;
}

bool load_parameter(const Overload& overload, const Use& use, PyObject* given, Slot& slot, Frame& frame) {
  if (given) return load(use, given, slot, frame);
  if (use.is(UseFlag::Out)) {
    load_default(use, slot, frame);
    return true;
  }
  if (use.is(UseFlag::Hidden | UseFlag::Count)) {
    slot = {};
    return true;
  }
  return load_default_argument(overload, use, slot, frame);
}

std::vector<Ref>* sources_for(const Use& use, LoadedArguments& loaded) {
  if (use.is(UseFlag::Keep | UseFlag::Unkeeps)) return &loaded.kept;
  return use.is(UseFlag::Lends) ? &loaded.lenders : nullptr;
}

// A list or a number is copied for C++, and what C++ writes after the call would never come back.
bool would_write_to_a_copy(const Overload& overload, const Use& use, PyObject* given) {
  bool is_open = use.contract && !use.contract->open.key.empty();
  if (!given || is_open || use.is(UseFlag::IfStored | UseFlag::Pointees) || overload.is(CallFlag::Field)) return false;
  return (use.is(UseFlag::Buffer) && use.is(UseFlag::InOut)) || (needs_write_back(use) && can_write_back(given));
}

bool load_parameters(const Overload& overload, LoadedArguments& loaded, Frame& frame) {
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    frame.sources = sources_for(use, loaded);
    frame.keeps_temporaries = !use.is(UseFlag::Pointees);
    std::size_t kept_before = loaded.kept.size();
    bool matches = load_parameter(overload, use, loaded.given[index], loaded.slot_for(index), frame);
    frame.sources = nullptr;
    frame.unmatched = matches ? nullptr : &use;
    if (!matches) return false;
    if (use.is(UseFlag::Keep) && would_write_to_a_copy(overload, use, loaded.given[index])) {
      return frame.refuse("C++ keeps this pointer and may write through it later, so pass an array or a view");
    }
    if (loaded.kept.size() != kept_before) loaded.kept_from.resize(loaded.kept.size(), index);
    if (!use.is(UseFlag::Lends)) continue;
    // What is both kept and lent from goes in both lists.
    for (std::size_t at = kept_before; at < loaded.kept.size(); ++at) loaded.lenders.push_back(share(loaded.kept[at]));
  }
  return true;
}

void discard(LoadedArguments& loaded, Frame& frame) {
  loaded.kept.clear();
  loaded.kept_from.clear();
  loaded.lenders.clear();
  frame.clear();
}

}  // namespace

bool load_arguments(const Overload& overload, LoadedArguments& loaded, Frame& frame) {
  loaded.count = count_to_load(loaded);
  if (overload.takes_ownership) {
    frame.is_dry_run = true;
    bool matches = load_parameters(overload, loaded, frame);
    frame.is_dry_run = false;
    if (matches && frame.to_hand_over) before_giving_away(*frame.to_hand_over, loaded);
    discard(loaded, frame);
    if (!matches) return false;
  }
  if (load_parameters(overload, loaded, frame) && (!overload.has_counts || fill_counts(loaded, frame))) return true;
  discard(loaded, frame);
  return false;
}

}  // namespace bwrt
