#include "calls/exact_match.h"

#include <exception>

#include "lifetimes/moving.h"
#include "lifetimes/releasing.h"
#include "tables/slots.h"

namespace bwrt {

namespace {

// If it does not, the general path checks again, and raises.
bool passes_check(Type& type, const Object* object) {
  Slot slots[] = {{}, slot_of(upcast(object->type(), object->value, &type))};
  try {
    type.thunk(Operation::Check)(slots);
    return true;
  } catch (const std::exception&) {
    return false;
  }
}

}  // namespace

BW_NOINLINE bool are_idle(const Overload& overload, PyObject* const* given, std::size_t count) {
  for (std::size_t index = 0; index < count; ++index) {
    const Use& use = overload.params[index];
    if (use.kind != TableKind::Class) continue;
    Object* object = sole_object(given[index]);
    if (use.is(UseFlag::Moves) && object->type()->has_storage && !has_lent_nothing(object)) return false;
    if (use.is(UseFlag::Releases) && !keeps_nothing(object)) return false;
    if (needs_check(use) && !passes_check(*use.type, object)) return false;
    if (use.is(UseFlag::MayTake) && object->is_provisionally_owned()) return false;
  }
  return true;
}

BW_NOINLINE const Overload* choose_with_keywords(const Function* function, const Arguments& arguments, FastCall& call) {
  for (const Overload& overload : *function) {
    if (!overload.is_simple || may_deadlock(overload)) {
      if (overload.accepts_count(arguments.total())) return nullptr;
      continue;
    }
    if (!arrange_arguments(overload, arguments, call.arranged)) continue;
    Match found = Match::Yes;
    for (std::size_t index = 0; index < overload.max_arguments && found == Match::Yes; ++index) {
      const Use& use = overload.params[index];
      PyObject* given = call.arranged[index];
      found = match_argument(use, given ? given : use.default_value, call.slots[index + 1]);
    }
    if (found != Match::No) return found == Match::Yes ? &overload : nullptr;
  }
  return nullptr;
}

}  // namespace bwrt
