// Calling Python from C++: overrides, std::function and C callbacks.
#include <pthread.h>

#include <atomic>
#include <map>

#include "call.h"

namespace bwrt {

bool errors_are_waiting = false;

namespace {

// Exceptions that could not be thrown through the C++ code that called back, by the thread that is to raise each.
// One that has no thread came from a thread of the library's own.
auto& waiting_errors = *new std::map<PyThreadState*, PythonError>;

constexpr std::size_t kMostCallbackArguments = 16;

struct Bypass {
  const Object* object;
  PyObject* name;
};
thread_local Bypass bypass;
int bypasses = 0;  // on all threads, so that most calls need not read the above
int callbacks_running = 0;

bool is_on_this_stack(const void* address) {
  static thread_local std::pair<char*, std::size_t> stack = [] {
    pthread_attr_t attributes;
    void* start = nullptr;
    std::size_t size = 0;
    if (!pthread_getattr_np(pthread_self(), &attributes)) {
      pthread_attr_getstack(&attributes, &start, &size);
      pthread_attr_destroy(&attributes);
    }
    return std::pair(static_cast<char*>(start), size);
  }();
  return address >= stack.first && address < stack.first + stack.second;
}

const Overload& parsed(Signature& signature) {
  if (!signature.parsed) signature.parsed = new Overload(parse_overload(signature.spec, nullptr));
  return *signature.parsed;
}

}  // namespace

void BaseCall::begin(const Object* object, const Overload& overload) {
  bypass = {object, overload.name};
  ++bypasses;
}

void BaseCall::end() {
  bypass = {};
  --bypasses;
}

void raise_waiting_error() {
  auto waiting = waiting_errors.extract(PyThreadState_Get());
  if (!waiting) waiting = waiting_errors.extract(nullptr);
  errors_are_waiting = !waiting_errors.empty();
  if (waiting) throw waiting.mapped();
}

struct Callable::Shared {
  PyObject* function;
  std::atomic<long> copies{1};
};

Callable::Callable(void* function) : shared_(new Shared{Py_NewRef(static_cast<PyObject*>(function))}) {
  ++live_callbacks;
}

Callable::Callable(const Callable& other) : shared_(other.shared_) { ++shared_->copies; }

void Callable::release() {
  if (!is_only_copy() && --shared_->copies) return;
  std::unique_ptr<Shared> last(shared_);
  if (!python_is_usable()) return;
  Gil gil;
  --live_callbacks;
  Py_DECREF(last->function);
}

void* Callable::function() const { return shared_->function; }

bool Callable::is_only_copy() const { return shared_->copies == 1; }

struct Callback::State {
  State() { ++calls_away, ++callbacks_running; }
  ~State() {
    --calls_away, --callbacks_running;
    if (from_destructor) in_destructor = true;
  }

  void call(Slot* slots);
  Ref argument(const Use& use, Slot slot);
  void load_results(PyObject* returned, Slot* slots);
  void defer_error(const PythonError& error, Slot* slots);

  Gil gil;
  bool from_destructor = destructors_running && std::exchange(in_destructor, false);
  const Overload* overload = nullptr;
  Object* self = nullptr;
  Ref target;  // the callable, or the object whose method it is
  Ref method;  // if the override is an ordinary function
  Frame frame;
  std::vector<Ref> lent, sources;
};

Ref Callback::State::argument(const Use& use, Slot slot) {
  if (use.kind == Kind::Int && use.type->is(kSigned)) return Ref(PyLong_FromLongLong(slot.i));
  Giving giving;
  giving.mode = use.is(kRef | kPtr) && !use.is(kInOut) ? Mode::Borrow : Mode::Move;
  if (use.is(kCopied)) giving.mode = Mode::Copy;
  giving.read_only = use.is(kConst);
  giving.bytes = use.is(kBytes);
  // A reference is good only during the call. A pointer to the heap may be meant to be kept.
  if (!use.is(kPtr) || is_on_this_stack(slot.p)) giving.lent = &lent;
  Ref python(to_python(use, slot, giving));
  if (use.kind == Kind::Span && find_object(python)) lent.push_back(share(python));
  return python;
}

void Callback::State::load_results(PyObject* returned, Slot* slots) {
  std::vector<std::pair<const Use*, Slot*>> outputs;
  if (overload->has_outputs) {
    if (overload->result.kind != Kind::Void) outputs.emplace_back(&overload->result, slots);
    for (const Use& use : overload->params) {
      if (use.is(kOut | kInOut)) outputs.emplace_back(&use, slots + 1 + (&use - overload->params.data()));
    }
    bool is_tuple = PyTuple_Check(returned) && static_cast<std::size_t>(PyTuple_GET_SIZE(returned)) == outputs.size();
    if (outputs.size() > 1 && !is_tuple)
      raise(PyExc_TypeError, "%U must return %zu values", overload->name, outputs.size());
    for (std::size_t index = 0; index < outputs.size(); ++index) {
      load_or_raise(*outputs[index].first, outputs.size() > 1 ? PyTuple_GET_ITEM(returned, index) : returned,
                    *outputs[index].second, frame);
    }
    return;
  }
  const Use& result = overload->result;
  if (result.kind == Kind::Void) return;
  if (returned == Py_None && result.is(kOptional)) return load_default(result, slots[0], frame);
  frame.sources = result.is(kKeep) ? &sources : nullptr;
  frame.keeps_temporaries = !result.is(kCopied);
  load_or_raise(result, returned, slots[0], frame);
  // C++ goes on using a pointer or reference after the call.
  for (const Ref& source : sources) keep(self, source);
}

void Callback::State::call(Slot* slots) {
  PyObject* args[kMostCallbackArguments + 1];
  args[0] = target;
  std::size_t count = 0;
  auto release = [&] {
    for (; count; --count) Py_DECREF(args[count]);
  };
  Finally<decltype(release)> released{release};
  for (const Use& use : overload->params) {
    ++slots;
    if (use.is(kOut | kHidden)) continue;
    args[count + 1] = argument(use, *slots).release();
    ++count;
  }
  slots -= overload->params.size();
  PyObject* returned = method ? PyObject_Vectorcall(method, args, count + 1, nullptr)
                       : self ? PyObject_VectorcallMethod(overload->name, args, count + 1, nullptr)
                              : PyObject_Vectorcall(target, args + 1, count | PY_VECTORCALL_ARGUMENTS_OFFSET, nullptr);
  if (overload->result.kind == Kind::Int && returned && PyLong_CheckExact(returned) && !overload->has_outputs &&
      small_int(returned, slots[0].i) && fits(*overload->result.type, slots[0].i)) {
    Py_DECREF(returned);
    return;
  }
  load_results(frame.own(Ref(returned)), slots);
}

// C++ gets a default value, and the Python call that is under way raises when it returns.
void Callback::State::defer_error(const PythonError& error, Slot* slots) {
  const Use& result = overload->result;
  bool has_default = result.kind <= Kind::String || result.is(kPtr) || (result.type->can(opNew) && !result.is(kRef));
  if (!has_default) throw error;
  frame.sources = nullptr;
  load_default(result, slots[0], frame);
  bool has_caller = !from_destructor && (!gil.is_on_foreign_thread() || calls_away > callbacks_running);
  if (has_caller) {
    waiting_errors.emplace(gil.is_on_foreign_thread() ? nullptr : PyThreadState_Get(), error);
    errors_are_waiting = true;
  } else {
    error.restore();
    PyErr_WriteUnraisable(target);
  }
}

Callback::Callback(const Overrider& target, Signature& signature) {
  static_assert(sizeof(State) <= sizeof(storage_));
  if (!target.bw_object || !python_is_usable()) return;
  auto leave = [](State* state) { state->~State(); };
  std::unique_ptr<State, decltype(leave)> state(new (storage_) State, leave);
  Object* object = target.bw_object;
  if (!object || !Py_REFCNT(object->self)) return;
  const Overload& overload = parsed(signature);
  if (bypasses && bypass.object == object && bypass.name == overload.name) {
    bypass = {};
    return;
  }
  PyObject* method = _PyType_Lookup(Py_TYPE(object->self), overload.name);
  if (!method || (!PyFunction_Check(method) && is_binding(method))) return;
  state->overload = &overload;
  state->self = object;
  if (PyFunction_Check(method)) state->method = share(method);
  state->target = share(object->self);
  state_ = state.release();
}

Callback::Callback(void* function, Signature& signature) {
  if (!python_is_usable()) return;
  state_ = new (storage_) State;
  state_->target = share(static_cast<PyObject*>(function));
  state_->overload = &parsed(signature);
}

Callback::~Callback() {
  if (!state_) return;
  for (const Ref& python : state_->lent) {
    if (Py_REFCNT(python.get()) == 1) continue;
    if (guarded<int>([&] { return expire(sole_object(python)), 0; }, -1)) PyErr_WriteUnraisable(python);
  }
  state_->~State();
}

void Callback::run(Slot* slots) {
  // A static destructor may call back after Python has gone.
  if (!state_) return void(slots[0] = {});
  try {
    state_->call(slots);
  } catch (const PythonError& error) {
    if (!state_->gil.is_on_foreign_thread() && !state_->overload->is(kNoExcept) && !state_->from_destructor) throw;
    state_->defer_error(error, slots);
  }
}

}  // namespace bwrt
