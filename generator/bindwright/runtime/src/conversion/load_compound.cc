#include "conversion/load_compound.h"

#include <vector>

#include "conversion/load.h"
#include "python/reference.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {

bool load_optional(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  // With a value, it is made just as a variant of one alternative is.
  if (python != Py_None) return load_variant(*use.type, python, slot, frame);
  load_default(use, slot, frame);
  return true;
}

bool load_variant(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  const Pass last_pass = frame.pass;
  for (Pass pass : kPasses) {
    for (std::size_t index = 0; index < type.parts.size(); ++index) {
      frame.pass = pass;
      Slot item;
      bool loaded = load(type.parts[index], python, item, frame);
      frame.pass = last_pass;
      if (!loaded) continue;
      if (!frame.is_dry_run) slot.p = frame.own(type.run(Operation::Make, item, slot_of_number(index)).p, type.destroy);
      return true;
    }
    if (pass == last_pass) break;
  }
  return false;
}

bool load_tuple(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (!(PyTuple_Check(python) || PyList_Check(python)) || !type.can(Operation::Make)) return false;
  PyObject* items = frame.own(Ref(PySequence_Tuple(python)));
  if (static_cast<std::size_t>(PyTuple_GET_SIZE(items)) != type.parts.size()) return false;
  std::vector<Slot> slots(type.parts.size() + 1);
  for (std::size_t index = 0; index < type.parts.size(); ++index) {
    if (!load(type.parts[index], PyTuple_GET_ITEM(items, index), slots[index + 1], frame)) return false;
  }
  if (frame.is_dry_run) return true;
  type.thunk(Operation::Make)(slots.data());
  slot.p = frame.own(slots[0].p, type.destroy);
  return true;
}

}  // namespace bwrt
