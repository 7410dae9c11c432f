// Matching a Python call's arguments to a function's parameters, by position and by name.
#pragma once

#include "python/api.h"
#include "tables/overload.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {

// As the vectorcall protocol passes them.
struct Arguments {
  PyObject* const* values;  // the positional ones, and then one for each name
  std::size_t count;        // of the positional ones
  PyObject* names;          // a tuple, or null

  std::size_t keyword_count() const { return names ? PyTuple_GET_SIZE(names) : 0; }
  std::size_t total() const { return count + keyword_count(); }
  Arguments without_first() const { return {values + 1, count - 1, names}; }

  // The value of a keyword argument, or null. `name` is interned, as nearly all names in a call are.
  PyObject* keyword(PyObject* name) const {
    const std::size_t keywords = keyword_count();
    for (std::size_t index = 0; index < keywords; ++index) {
      PyObject* given = PyTuple_GET_ITEM(names, index);
      if (given == name) return values[count + index];
      if (BW_LIKELY(PyUnicode_CHECK_INTERNED(given))) continue;
      if (PyUnicode_Compare(given, name) == 0) return values[count + index];
    }
    return nullptr;
  }
};

// Fills `given` with the argument for each parameter, or null where there is none. Returns false if one is missing,
// left over or given twice.
BW_INLINE bool arrange_arguments(const Overload& overload, Arguments arguments, PyObject** given) {
  if (!overload.accepts_count(arguments.total())) return false;
  std::size_t next_position = 0, unused_keywords = arguments.keyword_count();
  for (const Use& use : overload.params) {
    PyObject*& value = *given++;
    value = nullptr;
    if (!use.is_passed()) continue;
    if (next_position < arguments.count) {
      value = arguments.values[next_position++];
      continue;
    }
    value = arguments.keyword(use.name);
    if (value) {
      --unused_keywords;
    } else if (!use.is(UseFlag::Optional)) {
      return false;
    }
  }
  return unused_keywords == 0;
}

}  // namespace bwrt
