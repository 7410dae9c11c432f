#include "objects/object.h"

#include <string>

#include "python/errors.h"

namespace bwrt {

void raise_unusable(const Object* object) {
  const char* reason = "was moved to C++";
  if (object->state == ObjectState::Uninitialised) reason = "was never initialised; call its __init__";
  if (object->state == ObjectState::Closed) reason = "is null or closed";
  if (object->state == ObjectState::Invalidated) {
    reason = "is no longer valid: what it was borrowed from has changed or gone";
  }
  if (object->state == ObjectState::Abandoned) reason = "was left half changed by a call that failed";
  PyObject* error = PyExc_ValueError;
  std::string message = std::string("this ") + Py_TYPE(object->self())->tp_name + " " + reason;
  if (object->state == ObjectState::Invalidated && object->type()->is(TypeFlag::Iteration)) {
    error = PyExc_RuntimeError;
    message = "the collection changed size, or lost an item, during iteration";
  }
  if (object->contract() && !object->contract()->inferred.key.empty()) {
    const auto& [function, key] = object->contract()->inferred;
    message += ". It was inferred that " + function + " does this (`" + key + "`). If it does not, add the rule ";
    message += "{ match = \"" + function + "\", " + key + " = false }";
  }
  raise(error, "%s", message.c_str());
}

}  // namespace bwrt
