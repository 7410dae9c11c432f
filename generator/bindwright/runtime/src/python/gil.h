// Taking the GIL from any thread, at any time in the life of the process.
#pragma once

#include <unistd.h>

#include "python/api.h"

namespace bwrt {

// C++ statics and threads can outlive the interpreter, and must then leave Python alone.
bool python_is_usable();

// An exiting interpreter ends a daemon thread that asks for the GIL, by unwinding it through frames
// that need the GIL. Such a thread waits here for the process to end instead.
template <class Acquire>
void acquire_or_hang(Acquire acquire) {
  try {
    acquire();
  } catch (...) {
    for (;;) pause();
  }
}

// Holds the GIL while it lives, whether or not this thread had it already.
class Gil {
 public:
  Gil() : thread_(PyGILState_GetThisThreadState()), was_held_(thread_ && thread_ == _PyThreadState_UncheckedGet()) {
    if (!was_held_) acquire_or_hang([this] { state_ = PyGILState_Ensure(); });
    ++live_count_;
  }
  Gil(const Gil&) = delete;
  ~Gil() {
    --live_count_;
    if (!was_held_) PyGILState_Release(state_);
  }

  // Whether C++ started this thread, so that no Python code is waiting further up its stack.
  bool is_on_foreign_thread() const { return !thread_; }

  // Whether some C++ function has come back into Python part way through its work.
  static bool is_held_by_cpp() { return live_count_; }

 private:
  static inline int live_count_ = 0;
  PyThreadState* thread_;
  bool was_held_;
  PyGILState_STATE state_{};
};

// Drops a reference from any thread.
void release_anywhere(PyObject* object);

}  // namespace bwrt
