#include "calls/overloads.h"

#include <vector>

#include "calls/general_path.h"
#include "conversion/frame.h"
#include "python/errors.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/overload.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// A static overload of a method can be called on an object too.
PyObject* try_static_overload(Function* function, const Overload& overload, const Arguments& arguments, Frame& frame) {
  if (PyObject* result = try_overload(overload, arguments, frame)) return result;
  if (!arguments.count || !PyObject_TypeCheck(arguments.values[0], function->scope->python)) return nullptr;
  return try_overload(overload, arguments.without_first(), frame);
}

// Makes an aggregate with no arguments, so that it has its initialisers, and then assigns the fields that were given.
PyObject* try_by_fields(Function* function, const Overload& overload, const Arguments& arguments, Object* target) {
  std::vector<PyObject*> given(overload.params.size());
  if (!arguments.total() || !arrange_arguments(overload, arguments, given.data())) return nullptr;
  Ref none(resolve_and_call(function, {nullptr, 0, nullptr}, target));
  for (std::size_t index = 0; index < given.size(); ++index) {
    if (given[index]) checked(PyObject_GenericSetAttr(target->self(), overload.params[index].name, given[index]));
  }
  return none.release();
}

// `obj[key] = value`, where the item has assignment operators of its own.
PyObject* try_through_item(const Arguments& arguments) {
  if (arguments.count != 3 || arguments.names) return nullptr;
  Ref item(PyObject_GetItem(arguments.values[0], arguments.values[1]));
  if (PyObject* assigned = PyObject_CallMethod(item, "assign", "(O)", arguments.values[2])) {
    Py_DECREF(assigned);
    Py_RETURN_NONE;
  }
  if (!PyErr_ExceptionMatches(PyExc_TypeError)) throw_python_error();
  PyErr_Clear();
  return nullptr;
}

BW_NOINLINE PyObject* try_unusual(Function* function, const Overload& overload, const Arguments& arguments,
                                  Frame& frame, Object* target) {
  if (overload.is(CallFlag::Static)) return try_static_overload(function, overload, arguments, frame);
  if (overload.is(CallFlag::ThroughItem)) return try_through_item(arguments);
  return frame.pass == Pass::Implicit ? try_by_fields(function, overload, arguments, target) : nullptr;
}

// The overload that took the most arguments before one did not fit.
struct Nearest {
  void consider(const Overload& tried, const Frame& frame) {
    if (!frame.unmatched ||
        (overload && frame.unmatched - tried.params.data() <= parameter - overload->params.data())) {
      return;
    }
    overload = &tried;
    parameter = frame.unmatched;
  }
  const Overload* overload = nullptr;
  const Use* parameter = nullptr;
};

BW_INLINE PyObject* try_pass(Pass pass, Function* function, const Arguments& arguments, Frame& frame, Object* target,
                             Nearest& nearest) {
  constexpr CallFlags kUnusual = CallFlag::Static | CallFlag::ByFields | CallFlag::ThroughItem;
  for (const Overload& overload : *function) {
    frame.pass = pass;
    frame.unmatched = nullptr;
    PyObject* result = overload.is(kUnusual) ? try_unusual(function, overload, arguments, frame, target)
                                             : try_overload(overload, arguments, frame, target);
    if (result) return result;
    if (pass == Pass::Implicit) nearest.consider(overload, frame);
  }
  return nullptr;
}

[[noreturn]] void raise_mismatch(Function* function, const Arguments& arguments, const char* reason, Nearest nearest) {
  Ref values(PyTuple_New(arguments.total()));
  for (std::size_t index = 0; index < arguments.total(); ++index) {
    PyTuple_SET_ITEM(values.get(), index, Py_NewRef(arguments.values[index]));
  }
  PyObject* names = arguments.names ? arguments.names : Py_None;
  int position = nearest.overload ? nearest.overload->position : -1;
  PyObject* parameter = nearest.overload ? nearest.parameter->name : Py_None;
  Ref message = support("_describe.mismatch", "(OOOziO)", function, values.get(), names, reason, position, parameter);
  raise(PyExc_TypeError, "%U", message.get());
}

}  // namespace

PyObject* resolve_and_call(Function* function, const Arguments& arguments, Object* target) {
  ensure_parsed(function);
  Frame frame;
  Nearest nearest;
  // The stricter passes serve only to rank overloads.
  if (function->overload_count() > 1) {
    if (PyObject* result = try_pass(Pass::Exact, function, arguments, frame, target, nearest)) return result;
    if (PyObject* result = try_pass(Pass::Standard, function, arguments, frame, target, nearest)) return result;
  }
  if (PyObject* result = try_pass(Pass::Implicit, function, arguments, frame, target, nearest)) return result;
  // A read-only object must not fall back from `+=` to `+`.
  if (function->overloads->is(CallFlag::Operator) && !frame.refusal.is_read_only) Py_RETURN_NOTIMPLEMENTED;
  if (function->overloads->is(CallFlag::Contains) && arguments.count == 2) {
    return support("_values.is_among_items", "(OO)", arguments.values[0], arguments.values[1]).release();
  }
  raise_mismatch(function, arguments, frame.refusal.reason, nearest);
}

bool try_braces(Function* constructors, PyObject* items, Object* target) {
  Arguments arguments{&PyTuple_GET_ITEM(items, 0), static_cast<std::size_t>(PyTuple_GET_SIZE(items)), nullptr};
  Frame frame;
  for (Pass pass : kPasses) {
    for (const Overload& overload : *constructors) {
      if (!overload.is(CallFlag::Braces)) continue;
      frame.pass = pass;
      PyObject* none = try_overload(overload, arguments, frame, target);
      Py_XDECREF(none);
      if (none) return true;
    }
  }
  return false;
}

}  // namespace bwrt
