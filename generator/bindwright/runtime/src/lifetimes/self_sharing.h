// C++ can come to share an object through `shared_from_this`, and no call shows it. An object of a Python subclass must
// keep its wrapper even so. So a wrapper that would die while C++ shares its value takes a reference to itself, which
// the collector sees only once C++ has let go.
#pragma once

#include "objects/holder.h"
#include "objects/object.h"
#include "objects/state.h"
#include "vocabulary.h"

namespace bwrt {

inline bool may_be_shared_unseen(const Object* object) {
  return object->value && object->type()->can(Operation::Share) && object->ownership != Ownership::GivenAway;
}

inline void keep_itself(Object* object) {
  if (object->links().keeps_itself) return;
  object->own_links().keeps_itself = true;
  Py_INCREF(object->self());
}

// Whether nothing but the wrapper itself needs that reference any more.
inline bool keeps_itself_needlessly(const Object* object) {
  return object->links().keeps_itself && !has_other_owners(object);
}

inline void stop_keeping_itself(Object* object) {
  object->own_links().keeps_itself = false;
  Py_DECREF(object->self());
}

}  // namespace bwrt
