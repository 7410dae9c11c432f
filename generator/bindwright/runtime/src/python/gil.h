// Taking the GIL from any thread, at any time in the life of the process.
#pragma once

#include "python/api.h"
#include "python/calls_under_way.h"

namespace bwrt {

// C++ statics and threads can outlive the interpreter, and must then leave Python alone.
bool python_is_usable();

[[noreturn]] void wait_for_process_to_end();

// An exiting interpreter ends a thread that asks for the GIL, by unwinding it through frames that need the GIL.
// Such a thread hangs instead. `use_python` must throw nothing of its own.
template <class UsePython>
BW_INLINE auto hang_if_python_exits(UsePython use_python) {
  try {
    return use_python();
  } catch (...) {
    wait_for_process_to_end();
  }
}

// For `atexit`. It lets the library's threads finish their callbacks and start no more, so that they can be joined.
void see_off_visiting_threads();

// Null if no thread has the GIL, and from CPython 3.12 on also if another thread has it.
BW_INLINE PyThreadState* running_thread() {
#if PY_VERSION_HEX >= 0x030D0000
  return PyThreadState_GetUnchecked();
#else
  return _PyThreadState_UncheckedGet();
#endif
}

// Holds the GIL while it lives, whether or not this thread had it already.
class Gil {
 public:
  Gil() : thread_(PyGILState_GetThisThreadState()), was_held_(thread_ && thread_ == running_thread()) {
    if (was_held_) {
      interruption_.begin();
    } else {
      acquire();
    }
    ++live_count_;
  }
  Gil(const Gil&) = delete;
  ~Gil() {
    --live_count_;
    if (was_held_) {
      interruption_.end();
    } else {
      release();
    }
  }

  // Whether C++ started this thread, so that no Python code is waiting further up its stack.
  bool is_on_foreign_thread() const { return !thread_; }

  // Whether some C++ function has come back into Python part way through its work.
  static bool is_held_by_cpp() { return live_count_; }

 private:
  void acquire();
  void release();

  static inline int live_count_ = 0;
  PyThreadState* thread_;
  bool was_held_;
  PyGILState_STATE state_{};
  Interruption interruption_;
};

// Drops a reference from any thread.
void release_anywhere(PyObject* object);

}  // namespace bwrt
