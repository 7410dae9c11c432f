// C function pointers that lead to Python callables, made at run time.
//
// A function pointer has no room for data, so each callable needs an address of its own. That address is a stub of a
// few instructions. It notes its callable for entered_callable(), and goes on to a compiled function of the right
// signature with every argument still in its place. So nothing here needs to know how arguments are passed.
#pragma once

#include "python/api.h"

namespace bwrt {

// An address that calls `target` on behalf of `callable`, which it keeps alive until it is freed.
void* new_entry_point(PyObject* callable, void* target);

void free_entry_point(void* address);

// The same, for one that C++ may keep and so is never freed. Equal callables share one.
void* lasting_entry_point(PyObject* callable, void* target);

// The callable that this address leads to, or null if it is no entry point.
PyObject* callable_at(void* address);

}  // namespace bwrt
