// Reading the items of a Python collection or buffer, for the loaders of containers and buffers.
#pragma once

#include "conversion/frame.h"
#include "python/api.h"
#include "tables/type.h"
#include "tables/use.h"

namespace bwrt {

// The items of a sequence or set as a tuple that the frame keeps, or null. Strings and one-shot iterators are neither.
PyObject* items_of(PyObject* python, const Use& element, Frame& frame);

// The same for fill_numbers(), which can read a list without copying it.
PyObject* numbers_of(PyObject* python, const Use& element, Frame& frame);

// Loads the numbers of a list or tuple straight into C++ memory.
bool fill_numbers(const Use& element, PyObject* items, Py_ssize_t count, char* memory, Frame& frame);

// The memory of a contiguous buffer of `type`, if `python` is one.
Py_buffer* borrow_buffer(PyObject* python, const Type& type, bool writable, Frame& frame);

}  // namespace bwrt
