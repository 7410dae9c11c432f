// Defines table.h's Callback: one call from C++ to an override, a std::function or a C callback.
#include <bindwright/table.h>

#include <memory>
#include <utility>
#include <vector>

#include "callbacks/base_call.h"
#include "callbacks/results.h"
#include "conversion/cast.h"
#include "conversion/cast_options.h"
#include "conversion/frame.h"
#include "conversion/load.h"
#include "conversion/load_number.h"
#include "lifetimes/callback_holders.h"
#include "lifetimes/loans.h"
#include "objects/activity.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/api.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/gil.h"
#include "python/reference.h"
#include "python/text.h"
#include "tables/kinds.h"
#include "tables/overload.h"
#include "tables/signature.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// The planner binds no callback that has more.
constexpr std::size_t kMostCallbackArguments = 16;

const Overload& parsed(Signature& signature) {
  if (!signature.parsed) signature.parsed = new Overload(parse_overload(signature.spec, nullptr));
  return *signature.parsed;
}

// Whether a method is one of the runtime's own, and so no override. By name, because it may be another module's.
bool is_binding(PyObject* method) {
  const char* name = Py_TYPE(method)->tp_name;
  return Py_TYPE(method) == &PyMethodDescr_Type || starts_with(name, "bindwright.") ||
         starts_with(name, "SkippedMember");
}

// Whether load_default() can make a result for C++ to go on with.
bool has_default_value(const Use& result) {
  if (travels_in_slot(result.kind) || result.kind == TableKind::String || result.is(UseFlag::Ptr)) return true;
  return result.type->can(Operation::New) && !result.is(UseFlag::Ref);
}

// A thread or a static destructor may call back after Python has gone. What is made here is never freed.
void answer_without_python(const Signature& signature, Slot* slots) {
  slots[0] = {};
  const Overload* overload = signature.parsed;
  if (!overload) return;
  auto make_default = [](const Use& use, Slot& slot) {
    static thread_local Frame& frame = *new Frame;
    if (has_default_value(use)) load_default(use, slot, frame);
  };
  make_default(overload->result, slots[0]);
  for (std::size_t index = 0; index < overload->params.size(); ++index) {
    if (overload->params[index].is(UseFlag::Out)) make_default(overload->params[index], slots[index + 1]);
  }
}

void release_on_main_thread(Ref& reference) {
  auto release = [](void* python) {
    Py_DECREF(static_cast<PyObject*>(python));
    return 0;
  };
  if (Py_AddPendingCall(release, reference.get()) == 0) reference.release();
}

// The arguments for a vectorcall. The place before them is for `self`.
class ArgumentList {
 public:
  explicit ArgumentList(PyObject* self) { items_[0] = self; }
  ArgumentList(const ArgumentList&) = delete;
  ~ArgumentList() {
    for (; count_; --count_) Py_DECREF(items_[count_]);
  }
  void add(Ref argument) { items_[++count_] = argument.release(); }
  PyObject** with_self() { return items_; }
  std::size_t count() const { return count_; }

 private:
  PyObject* items_[kMostCallbackArguments + 1];
  std::size_t count_ = 0;
};

}  // namespace

struct Callback::State {
  State() {
    ++activity->unfinished_calls;
    ++activity->running_callbacks;
  }
  ~State() {
    --activity->unfinished_calls;
    --activity->running_callbacks;
    if (from_destructor) process->thread_state().in_destructor = true;
  }

  void call(Slot* slots);
  Ref cast_argument(const Use& use, Slot slot);
  Ref call_python(ArgumentList& arguments);
  void load_result(PyObject* returned, Slot& slot);
  void load_outputs(PyObject* returned, Slot* slots);
  bool can_throw() const;
  void recover_from(const PythonError& error, Slot& result);

  Gil gil;  // first, so that it outlives the other members
  // The Python code may itself call C++ that calls back, and those callbacks may throw.
  bool from_destructor = activity->running_destructors && std::exchange(process->thread_state().in_destructor, false);
  const Overload* overload = nullptr;
  Object* self = nullptr;  // if this is an override
  Ref target;              // the callable, or the object whose method it is
  Ref method;              // if the override is an ordinary function
  Frame frame;             // owns the converted results
  bool has_outputs = false;
  std::vector<Ref> lent_arguments;  // wrappers that are good only during the call
};

Ref Callback::State::cast_argument(const Use& use, Slot slot) {
  CastOptions options;
  options.policy = use.is_indirect() && !use.is(UseFlag::InOut) ? CastPolicy::Borrow : CastPolicy::Move;
  if (use.is(UseFlag::InOut)) options.policy = CastPolicy::Copy;
  if (use.is(UseFlag::Copied)) options.policy = CastPolicy::Copy;
  options.read_only = use.is(UseFlag::Const);
  options.bytes = use.is(UseFlag::Bytes);
  // A reference is good only during the call. A pointer to the heap may be meant to be kept.
  if (!use.is(UseFlag::Ptr) || is_on_this_stack(slot.p)) options.new_borrowers = &lent_arguments;
  std::size_t already_lent = lent_arguments.size();
  Ref python(to_python(use, slot, options));
  if (use.kind == TableKind::Span && find_object(python)) lent_arguments.push_back(share(python));
  for (std::size_t at = already_lent; at < lent_arguments.size(); ++at)
    sole_object(lent_arguments[at])->is_on_loan = true;
  return python;
}

BW_INLINE Ref Callback::State::call_python(ArgumentList& arguments) {
  PyObject** with_self = arguments.with_self();
  std::size_t count = arguments.count();
  return Ref(hang_if_python_exits([&]() __attribute__((always_inline)) {
    if (method) return PyObject_Vectorcall(method, with_self, count + 1, nullptr);
    if (self) return PyObject_VectorcallMethod(overload->name, with_self, count + 1, nullptr);
    return PyObject_Vectorcall(target, with_self + 1, count | PY_VECTORCALL_ARGUMENTS_OFFSET, nullptr);
  }));
}

void Callback::State::load_result(PyObject* returned, Slot& slot) {
  const Use& result = overload->result;
  if (result.kind == TableKind::Void) return;
  if (returned == Py_None && result.is(UseFlag::NoneIsDefault)) return load_default(result, slot, frame);
  if (result.is(UseFlag::Keep)) return load_kept_result(result, returned, slot, frame, self);
  load_or_raise(result, returned, slot, frame);
}

// Python returns the result and then each output, in a tuple if that makes more than one.
void Callback::State::load_outputs(PyObject* returned, Slot* slots) {
  struct Output {
    const Use& use;
    Slot& slot;
  };
  std::vector<Output> outputs;
  const Use& result = overload->result;
  if (result.is(UseFlag::NoneIsDefault)) {
    // The result is a status, which Python leaves out unless it has nothing else to return.
    if (find_object(returned, result.type)) return load_result(returned, slots[0]);
    load_default(result, slots[0], frame);
  } else if (result.kind != TableKind::Void) {
    outputs.push_back({result, slots[0]});
  }
  has_outputs = true;
  for (std::size_t index = 0; index < overload->params.size(); ++index) {
    if (overload->params[index].is_output()) outputs.push_back({overload->params[index], slots[index + 1]});
  }
  if (outputs.size() == 1) return load_or_raise(outputs[0].use, returned, outputs[0].slot, frame);
  if (!PyTuple_Check(returned) || static_cast<std::size_t>(PyTuple_GET_SIZE(returned)) != outputs.size()) {
    raise(PyExc_TypeError, "%U must return %zu values", overload->name, outputs.size());
  }
  for (std::size_t index = 0; index < outputs.size(); ++index) {
    load_or_raise(outputs[index].use, PyTuple_GET_ITEM(returned, index), outputs[index].slot, frame);
  }
}

void Callback::State::call(Slot* slots) {
  ArgumentList arguments(target);
  const Slot* slot = slots + 1;
  for (const Use& use : overload->params) {
    bool is_signed_int = use.kind == TableKind::Int && use.type->is(TypeFlag::Signed);
    if (use.is_passed()) arguments.add(is_signed_int ? Ref(PyLong_FromLongLong(slot->i)) : cast_argument(use, *slot));
    ++slot;
  }
  Ref returned = call_python(arguments);
  const Use& result = overload->result;
  // An override that returns nothing leaves its outputs as they were.
  if (returned.get() == Py_None && result.kind == TableKind::Void && overload->has_outputs) return;
  if (overload->has_outputs) return load_outputs(frame.own(std::move(returned)), slots);
  if (result.kind == TableKind::Int && load_small_int(*result.type, returned, slots[0])) return;
  load_result(frame.own(std::move(returned)), slots[0]);
}

bool Callback::State::can_throw() const {
  if (overload->is(CallFlag::Reports)) return true;
  if (gil.is_on_foreign_thread() || overload->is(CallFlag::NoExcept) || from_destructor) return false;
  const Call* caller = innermost_call();
  return !caller || !caller->overload.is(CallFlag::NoExcept);
}

// C++ gets a default value, and the Python call that led here raises when it returns.
void Callback::State::recover_from(const PythonError& error, Slot& result) {
  if (!has_default_value(overload->result)) throw error;
  load_default(overload->result, result, frame);
  Call* caller = from_destructor              ? nullptr
                 : gil.is_on_foreign_thread() ? call_responsible_for(target)
                                              : innermost_call();
  if (caller) {
    caller->defer(error);
  } else {
    error.restore();
    PyErr_WriteUnraisable(target);
  }
}

// This leaves `state_` null unless Python overrides the method, and the overrider then runs C++'s own version.
Callback::Callback(const Overrider& target, Signature& signature) {
  static_assert(sizeof(State) <= sizeof(storage_));
  // This thread may not have the GIL yet, so it looks again once it has.
  if (!__atomic_load_n(&target.bw_object, __ATOMIC_RELAXED)) return;
  if (!python_is_usable()) {
    too_late_for_ = &signature;
    return;
  }
  auto destroy = [](State* state) { state->~State(); };
  std::unique_ptr<State, decltype(destroy)> state(new (storage_) State, destroy);
  // It is read again, because the wrapper may have gone while this thread waited for the GIL.
  Object* object = target.bw_object;
  if (!object || object->is_being_freed()) return;
  const Overload& overload = parsed(signature);
  if (BaseCall::claim(object, overload.name)) return;
  PyObject* method = _PyType_Lookup(Py_TYPE(object->self()), overload.name);
  if (!method || (!PyFunction_Check(method) && is_binding(method))) return;
  state->overload = &overload;
  state->self = object;
  if (PyFunction_Check(method)) state->method = share(method);
  state->target = share(object->self());
  state_ = state.release();
}

Callback::Callback(void* function, Signature& signature) {
  if (!python_is_usable()) {
    too_late_for_ = &signature;
    return;
  }
  state_ = new (storage_) State;
  state_->target = share(static_cast<PyObject*>(function));
  state_->overload = &parsed(signature);
}

Callback::~Callback() {
  if (!state_) return;
  for (const Ref& python : state_->lent_arguments) {
    Object* argument = sole_object(python);
    bool python_kept_it = Py_REFCNT(python.get()) > 1 || argument->extra();
    if (python_kept_it && guarded_status([&] { end_loan(argument); }) < 0) PyErr_WriteUnraisable(python);
  }
  // If the object went here, its destructor would run on a thread that it may have to join.
  if (state_->self && state_->gil.is_on_foreign_thread() && Py_REFCNT(state_->target.get()) == 1) {
    release_on_main_thread(state_->target);
  }
  state_->~State();
}

bool Callback::has_outputs() const { return state_ && state_->has_outputs; }

void Callback::run(Slot* slots) {
  if (!state_) return answer_without_python(*too_late_for_, slots);
  try {
    state_->call(slots);
  } catch (const PythonError& error) {
    if (state_->can_throw()) throw;
    state_->recover_from(error, slots[0]);
  }
}

}  // namespace bwrt
