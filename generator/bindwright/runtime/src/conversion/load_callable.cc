#include "conversion/load_callable.h"

#include <utility>

#include "conversion/load.h"
#include "objects/activity.h"
#include "objects/object.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {

bool load_function(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  if (Object* object = Py_TYPE(python) == type.python ? sole_object(python) : nullptr) {
    if (use.is(UseFlag::Self)) {
      slot.p = usable(object);
      return true;
    }
    // A bare copy would leave behind what its wrapper keeps alive.
    bool needs_wrapper = object->keeps_any() && type.can(Operation::Make);
    slot.p = needs_wrapper ? type.run(Operation::Make, slot_of(python)).p
                           : type.run(Operation::Copy, slot_of(usable(object))).p;
  } else if (python == Py_None && !use.is(UseFlag::NonNull)) {
    slot.p = type.run(Operation::New).p;
  } else if (PyCallable_Check(python) && type.can(Operation::Make)) {
    slot.p = type.run(Operation::Make, slot_of(python)).p;
  } else {
    return false;
  }
  frame.own(slot.p, type.destroy);
  return true;
}

bool load_callable(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  frame.depends_on(python);
  if (python == Py_None) return load_null(use, slot);
  // C never says when it is done with a callback, so from the first on there is always one that is live.
  static bool is_counted = false;
  if (!std::exchange(is_counted, true)) ++activity->live_callbacks;
  slot.p = python;
  return PyCallable_Check(python);
}

}  // namespace bwrt
