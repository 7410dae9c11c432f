// The operations that put a sequence's elements in another order.
#pragma once

#include "members/view.h"
#include "python/api.h"

namespace bwrt {

// Moves the last `count` elements to `index`.
void sink_elements(View& view, Py_ssize_t index, Py_ssize_t count);

// Erases the elements from `first` up to `end`.
void erase_elements(View& view, Py_ssize_t first, Py_ssize_t end);

// `order` has the old index of each element, in the new order. The elements' wrappers follow them.
void reorder_elements(View& view, PyObject* order);

}  // namespace bwrt
