#include "callbacks/base_call.h"

namespace bwrt {
namespace {

void announce(const Object* object, PyObject* name) {
  ThreadState& thread = process->thread_state();
  thread.base_call_object = object;
  thread.base_call_name = name;
}

}  // namespace

void BaseCall::begin(const Object* object, const Overload& overload) {
  announce(object, overload.name);
  ++process->base_calls;
}

void BaseCall::end() {
  announce(nullptr, nullptr);
  --process->base_calls;
}

bool BaseCall::claim_on_this_thread(const Object* object, PyObject* name) {
  const ThreadState& thread = process->thread_state();
  if (thread.base_call_object != object || thread.base_call_name != name) return false;
  announce(nullptr, nullptr);
  return true;
}

}  // namespace bwrt
