// Scopes that change what the runtime is doing: releasing the GIL, and blaming a contract.
#pragma once

#include <utility>

#include "objects/state.h"
#include "python/api.h"
#include "python/calls_under_way.h"
#include "python/gil.h"
#include "tables/overload.h"
#include "vocabulary.h"

namespace bwrt {

// While this lives, each wrapper that loses its value remembers the contract, so that its error can name it.
class Blame {
 public:
  explicit Blame(const Contract* contract) : outer_(std::exchange(process->blamed, contract)) {}
  Blame(const Blame&) = delete;
  ~Blame() { process->blamed = outer_; }

 private:
  const Contract* outer_;
};

// Whether code that cannot be seen might wait for a thread that is itself waiting to call Python.
inline bool may_deadlock() { return activity->live_callbacks && activity->starts_threads; }

BW_INLINE bool may_deadlock(const Overload& overload) { return overload.is(CallFlag::MayWait) && may_deadlock(); }

// Lets other threads run Python while C++ works.
class GilRelease {
 public:
  explicit GilRelease(bool is_wanted) {
    if (!is_wanted) return;
    ++activity->unfinished_calls;
    interruption_.begin();
    state_ = PyEval_SaveThread();
  }
  GilRelease(const GilRelease&) = delete;
  ~GilRelease() {
    if (!state_) return;
    hang_if_python_exits([this] { PyEval_RestoreThread(state_); });
    interruption_.end();
    --activity->unfinished_calls;
  }

 private:
  PyThreadState* state_ = nullptr;
  Interruption interruption_;
};

}  // namespace bwrt
