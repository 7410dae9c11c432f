// Where every call from Python starts. What the fast path cannot do goes on to resolve_and_call().
#pragma once

#include <bindwright/table.h>

#include "objects/object.h"
#include "python/api.h"
#include "tables/overload.h"

namespace bwrt {

// Works for any function. It has the signature of a vectorcall.
PyObject* call_function(PyObject* function, PyObject* const* args, std::size_t flagged_count, PyObject* names);

// The vectorcall of a new function. It parses the rows, and replaces itself with the fastest one that will do.
PyObject* call_unparsed(PyObject* function, PyObject* const* args, std::size_t flagged_count, PyObject* names);

// Runs a constructor that choose_exactly() found for these `count` arguments, and gives `object` its value.
void run_constructor(const Overload& overload, Slot* slots, PyObject* const* args, std::size_t count, Object* object);

}  // namespace bwrt
