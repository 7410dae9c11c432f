// The calls into C++ that have not returned yet. Python can run in the middle of one, in a callback or on another
// thread. It must not free that call's arguments, and a callback's exception may have to wait for that call to end.
#pragma once

#include <atomic>
#include <cstddef>
#include <vector>

#include "python/api.h"
#include "python/errors.h"

namespace bwrt {

struct Overload;
class Call;

// A call during which Python can run. It has a copy of the arguments, because greenlets swap the call's stack out.
struct InterruptedCall {
  Call* call;
  PyThreadState* thread;
  std::vector<PyObject*> arguments;  // not references: the caller has those
  InterruptedCall *newer, *older;
};

struct CallsUnderWay {
  Call* running = nullptr;  // the one whose C++ has the GIL now
  InterruptedCall* newest_interrupted = nullptr;
  InterruptedCall* spares = nullptr;
  // Only these two are used without the GIL.
  std::atomic<int> visiting_threads{0};  // that C++ started, and that are in Python or waiting to be
  std::atomic<bool> is_exiting{false};
};

// All generated modules share it.
inline CallsUnderWay* calls = nullptr;

// One call from Python. Making one costs a few stores, and all else waits until Python interrupts it.
class Call {
 public:
  // An argument that was left out is null.
  Call(const Overload& overload, PyObject* const* arguments, std::size_t count)
      : overload(overload), arguments(arguments), count(count) {}
  Call(const Call&) = delete;
  BW_INLINE ~Call() {
    if (!BW_LIKELY(!deferred_error_)) report_deferred_error();
  }

  template <class Body>
  BW_INLINE void run(Body body) {
    struct Running {
      BW_INLINE ~Running() { calls->running = nullptr; }
    } running;
    calls->running = this;
    body();
  }

  // For a callback's exception that cannot be thrown through C++. Only the first is kept.
  void defer(const PythonError& error);

  // For when the result has been converted, so that it is freed.
  BW_INLINE bool has_deferred_error() const { return !BW_LIKELY(!deferred_error_); }
  [[noreturn]] void raise_deferred_error();

  const Overload& overload;
  PyObject* const* const arguments;
  const std::size_t count;

 private:
  void report_deferred_error();
  PythonError* deferred_error_ = nullptr;
};

// While this lives, Python may run in the middle of the call that is running, if there is one. It needs the GIL.
class Interruption {
 public:
  void begin() {
    if (calls->running) record();
  }
  void end() {
    if (interrupted_) resume();
  }

 private:
  void record();
  void resume();
  InterruptedCall* interrupted_ = nullptr;
};

// The latest call that this thread has left in order to run Python or to wait. Null if there is none.
Call* innermost_call();

bool is_on_this_stack(const void* address);

}  // namespace bwrt
