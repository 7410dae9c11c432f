// What C++ and Python are doing to each other at this moment. Most calls find these counts at zero, and skip work.
#pragma once

#include <unordered_set>
#include <utility>

#include "objects/object.h"
#include "python/api.h"
#include "python/gil.h"
#include "tables/registry.h"
#include "vocabulary.h"

namespace bwrt {

// The GIL guards all of these.
struct Activity {
  int live_callbacks = 0;       // Python callables and overrides that C++ can reach
  int unfinished_calls = 0;     // C++ calls that have released the GIL or called back, so that Python runs meanwhile
  int running_callbacks = 0;    // how many of those called back
  int running_destructors = 0;  // on all threads, so that most callbacks need not read `in_destructor`
  int base_calls = 0;           // likewise, for the thread-local state of BaseCall
  int buffer_exports = 0;       // over all objects
  const Contract* blamed = nullptr;  // see Blame
  bool has_deferred_errors = false;
};
inline Activity activity;

// The views whose memory a memoryview or an array uses.
inline auto& exported_views = *new std::unordered_set<Object*>;

// While this lives, each wrapper that loses its value remembers the contract, so that its error can name it.
class Blame {
 public:
  explicit Blame(const Contract* contract) : outer_(std::exchange(activity.blamed, contract)) {}
  Blame(const Blame&) = delete;
  ~Blame() { activity.blamed = outer_; }

 private:
  const Contract* outer_;
};

// Whether this thread is running a C++ destructor, into which no callback may throw.
inline thread_local bool in_destructor = false;

// Whether a call might wait for a thread that is itself waiting to call Python. If so, it has to release the GIL.
inline bool may_deadlock() { return activity.live_callbacks && module_flags.has_any(TypeFlag::Threads); }

// Lets other threads run Python while C++ works.
class GilRelease {
 public:
  explicit GilRelease(bool is_wanted) {
    if (!is_wanted) return;
    ++activity.unfinished_calls;
    state_ = PyEval_SaveThread();
  }
  GilRelease(const GilRelease&) = delete;
  ~GilRelease() {
    if (!state_) return;
    acquire_or_hang([this] { PyEval_RestoreThread(state_); });
    --activity.unfinished_calls;
  }

 private:
  PyThreadState* state_ = nullptr;
};

}  // namespace bwrt
