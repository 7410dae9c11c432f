#include "calls/overloads.h"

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

BW_INLINE PyObject* try_pass(Pass pass, Function* function, const Arguments& arguments, Frame& frame, Object* target) {
  for (const Overload& overload : *function) {
    frame.pass = pass;
    PyObject* result = overload.is(CallFlag::Static) ? try_static_overload(function, overload, arguments, frame)
                                                     : try_overload(overload, arguments, frame, target);
    if (result) return result;
  }
  return nullptr;
}

[[noreturn]] void raise_mismatch(Function* function, const Arguments& arguments, const char* reason) {
  Ref values(PyTuple_New(arguments.total()));
  for (std::size_t index = 0; index < arguments.total(); ++index) {
    PyTuple_SET_ITEM(values.get(), index, Py_NewRef(arguments.values[index]));
  }
  PyObject* names = arguments.names ? arguments.names : Py_None;
  Ref message = support("_describe.mismatch", "(OOOz)", function, values.get(), names, reason);
  raise(PyExc_TypeError, "%U", message.get());
}

}  // namespace

PyObject* resolve_and_call(Function* function, const Arguments& arguments, Object* target) {
  ensure_parsed(function);
  Frame frame;
  // The stricter passes serve only to rank overloads.
  if (function->overload_count() > 1) {
    if (PyObject* result = try_pass(Pass::Exact, function, arguments, frame, target)) return result;
    if (PyObject* result = try_pass(Pass::Standard, function, arguments, frame, target)) return result;
  }
  if (PyObject* result = try_pass(Pass::Implicit, function, arguments, frame, target)) return result;
  // A read-only object must not fall back from `+=` to `+`.
  if (function->overloads->is(CallFlag::Operator) && !frame.refusal.is_read_only) Py_RETURN_NOTIMPLEMENTED;
  raise_mismatch(function, arguments, frame.refusal.reason);
}

}  // namespace bwrt
