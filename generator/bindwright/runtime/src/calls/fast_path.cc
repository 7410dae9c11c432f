#include "calls/fast_path.h"

#include <iterator>
#include <memory>
#include <string>

#include "calls/exact_match.h"
#include "calls/function.h"
#include "calls/overloads.h"
#include "conversion/cast_result.h"
#include "conversion/wrapping.h"
#include "objects/activity.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/calls_under_way.h"
#include "python/exceptions.h"
#include "python/integers.h"
#include "python/reference.h"
#include "tables/enumerators.h"
#include "tables/slots.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Turns the text in the slots of std::string parameters into strings on the stack.
class StringArguments {
 public:
  StringArguments(const Overload& overload, Slot* slots) {
    for (const Use& use : overload.params) {
      ++slots;
      if (use.kind != TableKind::String) continue;
      slots->p = new (&storage_[count_]) std::string(static_cast<const char*>(slots->p), slots->n);
      ++count_;
    }
  }
  StringArguments(const StringArguments&) = delete;
  ~StringArguments() {
    while (count_) std::destroy_at(reinterpret_cast<std::string*>(&storage_[--count_]));
  }

 private:
  StringStorage storage_[kFastPathStrings];
  int count_ = 0;
};

BW_INLINE void run_matched(Call& call, Slot* slots) {
  slots[0].n = call.overload.count_or_offset;
  call.run([&]() __attribute__((always_inline)) { call.overload.thunk(slots); });
}

BW_NOINLINE void run_with_strings(Call& call, Slot* slots) {
  StringArguments strings(call.overload, slots);
  run_matched(call, slots);
}

// What a call is known to return when its code is chosen. Any is right for all, and leaves the choice to each call.
enum class Returns { Nothing, Int, Float, Borrow, Any };

Returns what_it_returns(const Overload& overload) {
  if (overload.is(CallFlag::InRoom | CallFlag::Next)) return Returns::Any;
  if (overload.returns_plain_borrow) return Returns::Borrow;
  switch (overload.result.kind) {
    case TableKind::Void:
      return Returns::Nothing;
    case TableKind::Int:
      return Returns::Int;
    case TableKind::Float:
      return Returns::Float;
    default:
      return Returns::Any;
  }
}

BW_INLINE PyObject* cast_int(const Use& result, Slot slot) {
  bool fits_signed = BW_LIKELY(slot.i >= 0) || result.type->is(TypeFlag::Signed);
  return fits_signed ? new_int(slot.i) : PyLong_FromUnsignedLong(slot.u);
}

BW_INLINE PyObject* cast_borrow(const Overload& overload, Slot slot, PyObject* self) {
  if (!slot.p) Py_RETURN_NONE;
  Object* lender = as_instance(self)->first_object;
  bool read_only = overload.result.is(UseFlag::Const) || (overload.is(CallFlag::Field) && lender->read_only);
  return wrap_lent(overload.result.type, slot.p, lender, read_only);
}

BW_NOINLINE PyObject* cast_other_result(const Overload& overload, Slot* slots, PyObject* const* args) {
  if (overload.returns_plain_borrow) return cast_borrow(overload, slots[0], args[0]);
  bool has_object = overload.has_self() && overload.params[0].kind == TableKind::Class;
  return result_to_python(overload, slots[0], has_object ? sole_object(args[0]) : nullptr);
}

template <Returns What>
BW_INLINE PyObject* cast_result(const Overload& overload, Slot* slots, PyObject* const* args) {
  const Use& result = overload.result;
  auto returns = [&](Returns known, TableKind kind) {
    return What == Returns::Any ? result.kind == kind : What == known;
  };
  if (What == Returns::Borrow) return cast_borrow(overload, slots[0], args[0]);
  if (returns(Returns::Int, TableKind::Int)) return cast_int(result, slots[0]);
  if (returns(Returns::Nothing, TableKind::Void)) Py_RETURN_NONE;
  if (returns(Returns::Float, TableKind::Float)) return PyFloat_FromDouble(slots[0].d);
  if (result.kind == TableKind::Bool) return Py_NewRef(slots[0].i ? Py_True : Py_False);
  if (result.kind == TableKind::Enum) return enum_to_python(result.type, slots[0].i);
  return cast_other_result(overload, slots, args);
}

[[noreturn]] __attribute__((cold)) BW_NOINLINE void raise_instead(Call& call, PyObject* result) {
  Py_XDECREF(result);
  call.raise_deferred_error();
}

BW_NOINLINE PyObject* call_into_room(Call& call, Slot* slots) {
  Reservation reservation(call.overload.result.type);
  slots[0].p = reservation.room();
  run_matched(call, slots);
  PyObject* result = cast_other_result(call.overload, slots, call.arguments);
  if (call.has_deferred_error()) raise_instead(call, result);
  return result;
}

template <Returns What = Returns::Any>
BW_INLINE PyObject* call_matched(const Overload& overload, Slot* slots, PyObject* const* args, std::size_t count) {
  Call call(overload, args, count);
  if (What == Returns::Any && !BW_LIKELY(!overload.is(CallFlag::InRoom))) return call_into_room(call, slots);
  StringStorage text;
  if (What == Returns::Any) slots[0].p = &text;
  run_matched(call, slots);
  PyObject* result = nullptr;
  if (What == Returns::Any && overload.is_exhausted(slots)) {
    if (!call.has_deferred_error()) PyErr_SetNone(PyExc_StopIteration);
  } else {
    result = cast_result<What>(overload, slots, args);
  }
  if (call.has_deferred_error()) raise_instead(call, result);
  return result;
}

BW_NOINLINE PyObject* call_with_strings(const Overload& overload, Slot* slots, PyObject* const* args,
                                        std::size_t count) {
  StringArguments strings(overload, slots);
  return call_matched(overload, slots, args, count);
}

// Tries only the first overload, which takes exactly `Count` arguments and no std::string.
template <std::size_t Count, Returns What = Returns::Any, bool NeedsIdleObjects = false>
PyObject* call_first(PyObject* callable, PyObject* const* args, std::size_t count, PyObject* names) {
  const Overload& overload = *as_function(callable)->overloads;
  Slot slots[Count + 2];  // is_exhausted() names slot 1, even with no arguments
  bool matches = PyVectorcall_NARGS(count) == Count && !names && !may_deadlock(overload);
#pragma GCC unroll 4
  for (std::size_t index = 0; index != Count; ++index) {
    matches = matches && match_argument(overload.params[index], args[index], slots[index + 1]) == Match::Yes;
  }
  if constexpr (NeedsIdleObjects) matches = matches && are_idle(overload, args, Count);
  if (!BW_LIKELY(matches)) return call_function(callable, args, count, names);
  return guarded([&]() __attribute__((always_inline)) { return call_matched<What>(overload, slots, args, Count); });
}

template <std::size_t Count>
vectorcallfunc fastest_first_call(const Overload& first) {
  if (!first.is_simple) return call_first<Count, Returns::Any, true>;
  static const vectorcallfunc by_result[] = {call_first<Count, Returns::Nothing>, call_first<Count, Returns::Int>,
                                             call_first<Count, Returns::Float>, call_first<Count, Returns::Borrow>,
                                             call_first<Count, Returns::Any>};
  return by_result[static_cast<int>(what_it_returns(first))];
}

vectorcallfunc fastest_call(const Function& function) {
  const Overload& first = *function.overloads;
  // Two overloads are often a const and a non-const one. With more, the first is too seldom the one that is meant.
  bool first_is_likely = function.overload_count() <= 2;
  if (!first_is_likely || !first.is_simple_when_idle || first.has_strings) return call_function;
  switch (first.max_arguments) {
    case 0:
      return call_first<0>;
    case 1:
      return fastest_first_call<1>(first);
    case 2:
      return fastest_first_call<2>(first);
    case 3:
      return first.is_simple ? call_first<3> : call_first<3, Returns::Any, true>;
    default:
      return call_function;
  }
}

}  // namespace

BW_NOINLINE PyObject* call_function(PyObject* callable, PyObject* const* args, std::size_t flagged_count,
                                    PyObject* names) {
  Function* function = as_function(callable);
  std::size_t count = PyVectorcall_NARGS(flagged_count);
  return guarded([&]() __attribute__((always_inline)) {
    FastCall call;
    const Overload* overload = choose_exactly(function, {args, count, names}, call);
    if (!overload) return resolve_and_call(function, {args, count, names});
    if (names) args = call.arranged, count = overload->max_arguments;
    return overload->has_strings ? call_with_strings(*overload, call.slots, args, count)
                                 : call_matched(*overload, call.slots, args, count);
  });
}

PyObject* call_unparsed(PyObject* callable, PyObject* const* args, std::size_t flagged_count, PyObject* names) {
  Function* function = as_function(callable);
  if (guarded_status([&] { ensure_parsed(function); }) < 0) return nullptr;
  function->vectorcall = fastest_call(*function);
  return function->vectorcall(callable, args, flagged_count, names);
}

void run_constructor(const Overload& overload, Slot* slots, PyObject* const* args, std::size_t count, Object* object) {
  Call call(overload, args, count);
  slots[0].p = room_if_any(object);
  if (overload.has_strings) {
    run_with_strings(call, slots);
  } else {
    run_matched(call, slots);
  }
  adopt(object, slots[0].p);
  if (call.has_deferred_error()) call.raise_deferred_error();
}

}  // namespace bwrt
