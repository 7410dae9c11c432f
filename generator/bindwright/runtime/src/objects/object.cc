#include "objects/object.h"

#include "python/errors.h"

namespace bwrt {

void raise_unusable(const Object* object) {
  const char* reason = "was moved to C++";
  if (object->state == ObjectState::Uninitialised) reason = "was never initialised; call its __init__";
  if (object->state == ObjectState::Closed) reason = "is null or closed";
  if (object->state == ObjectState::Invalidated) {
    reason = "is no longer valid: what it was borrowed from has changed or gone";
  }
  raise(PyExc_ValueError, "this %s %s", Py_TYPE(object->self)->tp_name, reason);
}

}  // namespace bwrt
