// Choosing among overloads, and among implicit conversions.
#include "call.h"

namespace bwrt {
namespace {

// A static overload of a method can be called on an object too.
PyObject* try_static_overload(Function* function, const Overload& overload, Arguments arguments, Frame& frame) {
  if (PyObject* result = try_overload(overload, arguments, frame, nullptr)) return result;
  if (!arguments.count || !PyObject_TypeCheck(arguments.values[0], function->scope->python)) return nullptr;
  return try_overload(overload, {arguments.values + 1, arguments.count - 1, arguments.names}, frame, nullptr);
}

[[noreturn]] void raise_mismatch(Function* function, Arguments arguments, const char* why) {
  std::size_t total = arguments.count + (arguments.names ? PyTuple_GET_SIZE(arguments.names) : 0);
  Ref values(PyTuple_New(total));
  for (std::size_t index = 0; index < total; ++index)
    PyTuple_SET_ITEM(values.get(), index, Py_NewRef(arguments.values[index]));
  Ref message =
      support("_describe.mismatch", "(OOOz)", function, values.get(), arguments.names ? arguments.names : Py_None, why);
  raise(PyExc_TypeError, "%U", message.get());
}

PyObject* try_conversion_operators(Type* from, Type* to, PyObject* python) {
  for (const Entry* entry : from->conversions) {
    std::string_view spec = entry->spec;
    cut(spec, " -> ");
    if (cut(spec, " ") != to->key) continue;
    static auto& parsed = *new std::unordered_map<const Entry*, Overload>;
    auto [found, is_new] = parsed.try_emplace(entry);
    if (is_new) (found->second = parse_overload(entry->spec, from)).thunk = entry->thunk;
    Frame frame;
    if (PyObject* result = try_overload(found->second, {&python, 1, nullptr}, frame, nullptr)) return result;
  }
  for (const Base& base : from->bases) {
    if (PyObject* result = try_conversion_operators(base.type, to, python)) return result;
  }
  return nullptr;
}

}  // namespace

PyObject* resolve_and_call(Function* function, Arguments arguments, Object* target) {
  if (!function->overloads) parse_entries(function);
  Frame frame;
  bool has_choice = function->overloads_end - function->overloads > 1;
  for (int pass = has_choice ? 0 : 2; pass <= 2; ++pass) {
    for (const Overload* overload = function->overloads; overload != function->overloads_end; ++overload) {
      frame.pass = static_cast<Pass>(pass);
      PyObject* result = overload->is(kStatic) ? try_static_overload(function, *overload, arguments, frame)
                                               : try_overload(*overload, arguments, frame, target);
      if (result) return result;
    }
  }
  // A read-only object must not fall back from `+=` to `+`.
  if (function->overloads->is(kOperator) && !(frame.why && std::strstr(frame.why, "read-only")))
    Py_RETURN_NOTIMPLEMENTED;
  raise_mismatch(function, arguments, frame.why);
}

PyObject* convert_implicitly(Type* type, PyObject* python) {
  if (Object* object = find_object(python)) {
    if (PyObject* result = try_conversion_operators(object->type, type, python)) return result;
  }
  Function* constructors = type->constructors;
  if (!constructors) return nullptr;
  if (!constructors->overloads) parse_entries(constructors);
  // C++ allows one conversion. The elements of a sequence may need one more of their own.
  static thread_local int depth = 0;
  struct Nested {
    Nested() { ++depth; }
    ~Nested() { --depth; }
  } nested;
  bool is_collection = PyList_Check(python) || PyTuple_Check(python);
  Object* object = new_wrapper(type);
  Ref converted(object->self);
  Frame frame;
  for (int pass = 0; pass <= (is_collection && depth < 3 ? 2 : 1); ++pass) {
    for (const Overload* overload = constructors->overloads; overload != constructors->overloads_end; ++overload) {
      frame.pass = static_cast<Pass>(pass);
      if (!overload->is(kImplicit)) continue;
      if (PyObject* none = try_overload(*overload, {&python, 1, nullptr}, frame, object)) {
        Py_DECREF(none);
        return converted.release();
      }
    }
  }
  return nullptr;
}

}  // namespace bwrt
