#include "conversion/load_callable.h"

#include <cstring>
#include <utility>

#include "conversion/entry_points.h"
#include "conversion/load.h"
#include "objects/activity.h"
#include "objects/object.h"
#include "tables/rows.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {

namespace {

// C never says when it is done with a callback, so from the first on there is always one that is live.
void count_c_callback() {
  static bool is_counted = false;
  if (!std::exchange(is_counted, true)) ++activity->live_callbacks;
}

// Of several overloads, a Python function goes to one whose callback has as many parameters as it has.
bool suits(const Use& use, PyObject* callable, const Frame& frame) {
  int bound = PyMethod_Check(callable);
  if (bound) callable = PyMethod_GET_FUNCTION(callable);
  if (frame.pass == Pass::Implicit || use.arity < 0 || !PyFunction_Check(callable)) return true;
  auto* code = reinterpret_cast<PyCodeObject*>(PyFunction_GET_CODE(callable));
  PyObject* defaults = PyFunction_GET_DEFAULTS(callable);
  int most = code->co_argcount - bound, least = most - (defaults ? PyTuple_GET_SIZE(defaults) : 0);
  return use.arity >= least && (use.arity <= most || code->co_flags & CO_VARARGS);
}

// The address of a bound function that has exactly this type, or null.
void* address_of_bound_function(const Type& type, PyObject* python) {
  if (std::strcmp(Py_TYPE(python)->tp_name, "bindwright.function")) return nullptr;
  Ref place(PyObject_GetAttrString(python, "__place__"));
  std::string_view wanted = PyUnicode_AsUTF8(place);
  const Entry* row = find_operation(type.table, Operation::Address, [&](std::string_view at) { return at == wanted; });
  Slot result{};
  if (row) row->thunk(&result);
  return result.p;
}

void* entry_point_for(const Use& use, PyObject* callable, Frame& frame) {
  Thunk entry = use.entry ? use.entry : use.type->thunk(Operation::Entry);
  if (!entry) {
    frame.refuse("Python has no form for what this callback is given, or has to return");
    return nullptr;
  }
  Slot target;
  entry(&target);
  count_c_callback();
  if (!use.is(UseFlag::OnlyCalled)) return lasting_entry_point(callable, target.p);
  return frame.own(new_entry_point(callable, target.p), free_entry_point);
}

}  // namespace

bool load_function_pointer(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  void* address = nullptr;
  if (Py_TYPE(python) == type.python) {
    address = type.run(Operation::Get, slot_of(usable(sole_object(python)))).p;
  } else if (python == Py_None) {
    if (use.is(UseFlag::NonNull)) return false;
  } else if (!PyCallable_Check(python) || use.is(UseFlag::Self) || !suits(use, python, frame)) {
    return false;
  } else if (!(address = address_of_bound_function(type, python))) {
    if (!(address = entry_point_for(use, python, frame))) return false;
  }
  // The variable is only copied from, so nothing need keep it.
  std::vector<Ref>* sources = std::exchange(frame.sources, nullptr);
  slot.p = frame.own(type.run(Operation::Make, slot_of(address)).p, type.destroy);
  frame.sources = sources;
  return true;
}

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
  } else if (PyCallable_Check(python) && type.can(Operation::Make) && suits(use, python, frame)) {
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
  count_c_callback();
  slot.p = python;
  return PyCallable_Check(python) && suits(use, python, frame);
}

}  // namespace bwrt
