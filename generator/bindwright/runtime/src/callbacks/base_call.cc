#include "callbacks/base_call.h"

namespace bwrt {
namespace {

struct AnnouncedCall {
  const Object* object;
  PyObject* name;
};
thread_local AnnouncedCall announced;

}  // namespace

void BaseCall::begin(const Object* object, const Overload& overload) {
  announced = {object, overload.name};
  ++activity.base_calls;
}

void BaseCall::end() {
  announced = {};
  --activity.base_calls;
}

bool BaseCall::claim_on_this_thread(const Object* object, PyObject* name) {
  if (announced.object != object || announced.name != name) return false;
  announced = {};
  return true;
}

}  // namespace bwrt
