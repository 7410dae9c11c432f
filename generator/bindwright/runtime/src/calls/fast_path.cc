#include "calls/fast_path.h"

#include <iterator>
#include <memory>
#include <string>

#include "callbacks/deferred_errors.h"
#include "calls/exact_match.h"
#include "calls/function.h"
#include "calls/overloads.h"
#include "conversion/cast_options.h"
#include "conversion/cast_result.h"
#include "conversion/wrapping.h"
#include "objects/activity.h"
#include "objects/object.h"
#include "python/exceptions.h"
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

BW_INLINE void run_matched(const Overload& overload, Slot* slots) {
  slots[0].n = overload.count_or_offset;
  overload.thunk(slots);
}

BW_NOINLINE void run_with_strings(const Overload& overload, Slot* slots) {
  StringArguments strings(overload, slots);
  run_matched(overload, slots);
}

// Whether the result is a reference or pointer to an object, with no more to it than that.
bool returns_plain_borrow(const Overload& overload) {
  const Use& result = overload.result;
  return result.kind == TableKind::Class && result.is_indirect() &&
         result.flags.has_only(UseFlag::Ref | UseFlag::Ptr | UseFlag::Const) &&
         !overload.is(CallFlag::Next | CallFlag::Field) && !result.type->can(Operation::Retain);
}

BW_NOINLINE PyObject* cast_other_result(const Overload& overload, Slot* slots, PyObject* const* args) {
  bool has_object = overload.has_self() && overload.params[0].kind == TableKind::Class;
  Object* lender = has_object ? sole_object(args[0]) : nullptr;
  if (!returns_plain_borrow(overload) || !slots[0].p) return result_to_python(overload, slots[0], lender);
  CastOptions options;
  set_lender(overload, lender, options);
  options.read_only = overload.result.is(UseFlag::Const);
  return wrap_borrowed(overload.result.type, slots[0].p, options);
}

BW_INLINE PyObject* cast_result(const Overload& overload, Slot* slots, PyObject* const* args) {
  const Use& result = overload.result;
  if (result.kind == TableKind::Int) {
    bool fits_signed = slots[0].i >= 0 || result.type->is(TypeFlag::Signed);
    return fits_signed ? PyLong_FromLong(slots[0].i) : PyLong_FromUnsignedLong(slots[0].u);
  }
  if (result.kind == TableKind::Void) Py_RETURN_NONE;
  if (result.kind == TableKind::Float) return PyFloat_FromDouble(slots[0].d);
  if (result.kind == TableKind::Bool) return Py_NewRef(slots[0].i ? Py_True : Py_False);
  if (result.kind == TableKind::Enum) return enum_to_python(result.type, slots[0].i);
  return cast_other_result(overload, slots, args);
}

__attribute__((cold)) BW_NOINLINE PyObject* unless_error_was_deferred(PyObject* result) {
  Ref owned(result);
  raise_deferred_error();
  return owned.release();
}

BW_INLINE PyObject* call_matched(const Overload& overload, Slot* slots, PyObject* const* args) {
  StringStorage text;
  slots[0].p = &text;
  run_matched(overload, slots);
  if (overload.is_exhausted(slots)) {
    PyErr_SetNone(PyExc_StopIteration);
    return nullptr;
  }
  PyObject* result = cast_result(overload, slots, args);
  return BW_LIKELY(!activity.has_deferred_errors) ? result : unless_error_was_deferred(result);
}

BW_NOINLINE PyObject* call_with_strings(const Overload& overload, Slot* slots, PyObject* const* args) {
  StringArguments strings(overload, slots);
  return call_matched(overload, slots, args);
}

// Tries only the first overload, which takes exactly `Count` arguments and no std::string.
template <std::size_t Count, bool NeedsIdleObjects = false>
PyObject* call_first(PyObject* callable, PyObject* const* args, std::size_t count, PyObject* names) {
  const Overload& overload = *as_function(callable)->overloads;
  Slot slots[Count + 2];  // is_exhausted() names slot 1, even with no arguments
  bool matches = PyVectorcall_NARGS(count) == Count && !names && !may_deadlock();
#pragma GCC unroll 4
  for (std::size_t index = 0; index != Count; ++index) {
    matches = matches && match_argument(overload.params[index], args[index], slots[index + 1]) == Match::Yes;
  }
  if constexpr (NeedsIdleObjects) matches = matches && are_idle(overload, args, Count);
  if (!BW_LIKELY(matches)) return call_function(callable, args, count, names);
  return guarded([&]() __attribute__((always_inline)) { return call_matched(overload, slots, args); });
}

vectorcallfunc fastest_call(const Function& function) {
  static const vectorcallfunc by_count[] = {call_first<0>, call_first<1>, call_first<2>, call_first<3>};
  static const vectorcallfunc if_idle[] = {call_first<0>, call_first<1, true>, call_first<2, true>,
                                           call_first<3, true>};
  const Overload& first = *function.overloads;
  // Two overloads are often a const and a non-const one. With more, the first is too seldom the one that is meant.
  bool first_is_likely = function.overload_count() <= 2;
  bool is_possible = first.is_simple_when_idle && !first.has_strings && first.max_arguments < std::size(by_count);
  if (!first_is_likely || !is_possible) return call_function;
  return (first.is_simple ? by_count : if_idle)[first.max_arguments];
}

}  // namespace

PyObject* call_function(PyObject* callable, PyObject* const* args, std::size_t flagged_count, PyObject* names) {
  Function* function = as_function(callable);
  std::size_t count = PyVectorcall_NARGS(flagged_count);
  return guarded([&]() __attribute__((always_inline)) {
    FastCall call;
    const Overload* overload = choose_exactly(function, {args, count, names}, call);
    if (!overload) return resolve_and_call(function, {args, count, names});
    if (names) args = call.arranged;
    return overload->has_strings ? call_with_strings(*overload, call.slots, args)
                                 : call_matched(*overload, call.slots, args);
  });
}

PyObject* call_unparsed(PyObject* callable, PyObject* const* args, std::size_t flagged_count, PyObject* names) {
  Function* function = as_function(callable);
  if (guarded_status([&] { ensure_parsed(function); }) < 0) return nullptr;
  function->vectorcall = fastest_call(*function);
  return function->vectorcall(callable, args, flagged_count, names);
}

void* run_constructor(const Overload& overload, Slot* slots) {
  if (overload.has_strings) {
    run_with_strings(overload, slots);
  } else {
    run_matched(overload, slots);
  }
  return slots[0].p;
}

}  // namespace bwrt
