#include "calls/implicit_conversions.h"

#include <bindwright/table.h>

#include <unordered_map>

#include "calls/function.h"
#include "calls/general_path.h"
#include "calls/overloads.h"
#include "conversion/arrays.h"
#include "conversion/frame.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/reference.h"
#include "tables/overload.h"
#include "tables/rows.h"
#include "tables/signature.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

const Overload& conversion_operator(const Entry* row, Type* from) {
  static auto& parsed_rows = *new std::unordered_map<const Entry*, Overload>;
  auto [found, is_new] = parsed_rows.try_emplace(row);
  if (is_new) {
    found->second = parse_overload(row->spec, from);
    found->second.thunk = row->thunk;
  }
  return found->second;
}

PyObject* try_conversion_operators(Type* from, Type* to, PyObject* python) {
  for (const Entry* row : from->conversions) {
    if (result_key(row) != to->key) continue;
    Frame frame;
    if (PyObject* result = try_overload(conversion_operator(row, from), {&python, 1, nullptr}, frame)) return result;
  }
  for (const Base& base : from->bases) {
    if (PyObject* result = try_conversion_operators(base.type, to, python)) return result;
  }
  return nullptr;
}

// Counts the converting constructors that are being tried, one inside another.
class Nesting {
 public:
  Nesting() { ++depth_; }
  ~Nesting() { --depth_; }
  bool is_outermost() const { return depth_ == 1; }
  bool may_go_deeper() const { return depth_ < kDeepestNesting; }

 private:
  static constexpr int kDeepestNesting = 3;
  static inline thread_local int depth_ = 0;
};

PyObject* try_converting_constructors(Type* type, PyObject* python) {
  ensure_parsed(type->constructors);
  // C++ allows one conversion. The elements of a sequence may need one more of their own.
  Nesting nesting;
  // So may an array, which stands for an object of the class that an `array` rule names.
  bool is_sequence = PyList_Check(python) || PyTuple_Check(python);
  bool is_array =
      PyObject_CheckBuffer(python) && !PyBytes_Check(python) && !find_object(python) && nesting.is_outermost();
  bool may_convert_again = (is_sequence || is_array) && nesting.may_go_deeper();
  Object* object = new_wrapper_with_room(type);
  Ref converted(object->self());
  Frame frame;
  for (Pass pass : kPasses) {
    if (pass == Pass::Implicit && !may_convert_again) continue;
    for (const Overload& overload : *type->constructors) {
      if (!overload.is(CallFlag::Implicit)) continue;
      frame.pass = pass;
      if (PyObject* none = try_overload(overload, {&python, 1, nullptr}, frame, object)) {
        Py_DECREF(none);
        return converted.release();
      }
    }
  }
  bool may_be_braces = is_sequence && may_convert_again && PySequence_Size(python) > 0;
  return may_be_braces && try_braces(type->constructors, Ref(PySequence_Tuple(python)), object) ? converted.release()
                                                                                                : nullptr;
}

}  // namespace

PyObject* try_implicit_conversions(Type* type, PyObject* python) {
  if (Object* object = find_object(python)) {
    if (PyObject* result = try_conversion_operators(object->type(), type, python)) return result;
  }
  if (PyObject* result = object_over_array(type, python)) return result;
  return type->constructors ? try_converting_constructors(type, python) : nullptr;
}

}  // namespace bwrt
