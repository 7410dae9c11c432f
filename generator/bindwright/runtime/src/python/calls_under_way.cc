#include "python/calls_under_way.h"

#include <pthread.h>

#include <memory>
#include <utility>

namespace bwrt {
namespace {

struct Stack {
  const char *start, *end;
};

Stack find_stack() {
  pthread_attr_t attributes;
  void* start = nullptr;
  std::size_t size = 0;
  if (!pthread_getattr_np(pthread_self(), &attributes)) {
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
  }
  return {static_cast<char*>(start), static_cast<char*>(start) + size};
}

}  // namespace

bool is_on_this_stack(const void* address) {
  static thread_local Stack stack{};
  if (!stack.end) stack = find_stack();
  return address >= stack.start && address < stack.end;
}

void Call::defer(const PythonError& error) {
  if (!deferred_error_) deferred_error_ = new PythonError(error);
}

void Call::raise_deferred_error() { throw *std::unique_ptr<PythonError>(std::exchange(deferred_error_, nullptr)); }

// The call is raising something else.
void Call::report_deferred_error() {
  ErrorSetAside other_error;
  std::unique_ptr<PythonError>(deferred_error_)->restore();
  PyErr_WriteUnraisable(nullptr);
}

void Interruption::record() {
  // It is another thread's if that came back to Python through a hand-written module, which records nothing.
  Call* call = std::exchange(calls->running, nullptr);
  if (!is_on_this_stack(call)) return;
  interrupted_ = calls->spares ? std::exchange(calls->spares, calls->spares->older) : new InterruptedCall;
  interrupted_->call = call;
  interrupted_->thread = PyThreadState_Get();
  interrupted_->arguments.clear();
  for (std::size_t index = 0; index < call->count; ++index) {
    if (call->arguments[index]) interrupted_->arguments.push_back(call->arguments[index]);
  }
  interrupted_->newer = nullptr;
  interrupted_->older = std::exchange(calls->newest_interrupted, interrupted_);
  if (interrupted_->older) interrupted_->older->newer = interrupted_;
}

void Interruption::resume() {
  (interrupted_->newer ? interrupted_->newer->older : calls->newest_interrupted) = interrupted_->older;
  if (interrupted_->older) interrupted_->older->newer = interrupted_->newer;
  interrupted_->older = std::exchange(calls->spares, interrupted_);
  calls->running = interrupted_->call;
}

Call* innermost_call() {
  for (InterruptedCall* next = calls->newest_interrupted; next; next = next->older) {
    if (next->thread == PyThreadState_Get()) return next->call;
  }
  return nullptr;
}

}  // namespace bwrt
