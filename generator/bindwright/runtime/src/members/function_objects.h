// The Python objects that stand for C++ functions and methods.
#pragma once

#include <bindwright/table.h>

#include "calls/function.h"
#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// Must run before new_function().
void create_function_types();

// A callable over the rows from `first` up to `end`. It is never freed, and the caller gets no reference.
Function* new_function(const Entry* first, const Entry* end, Type* scope, PyObject* name);

// A getter for the attribute that `attribute` names, in _describe.py's words. Null means the function's name.
PyObject* describe(PyObject* function, void* attribute);

}  // namespace bwrt
