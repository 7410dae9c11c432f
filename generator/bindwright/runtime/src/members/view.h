// A live view is the wrapper of a C++ container. This is what the methods of all views share.
#pragma once

#include <bindwright/table.h>

#include "conversion/cast_options.h"
#include "conversion/frame.h"
#include "lifetimes/changes.h"
#include "objects/elements.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/api.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {

// One operation on one view. Python code can run in the middle of one and invalidate the view, so whatever can run
// any checks the view again afterwards.
class View {
 public:
  explicit View(PyObject* self)
      : object(*find_object(self)), type(*object.type()), container(slot_of(usable(&object))) {}

  Py_ssize_t size() const { return type.run(Operation::Size, container).i; }
  Slot at(Py_ssize_t index) const { return type.run(Operation::At, container, slot_of_number(index)); }
  const Use& element() const { return element_of(type); }

  // Converts a Python index, which may be negative, and checks it.
  Py_ssize_t index(PyObject* python);

  // For casting an element.
  CastOptions cast_options(CastPolicy policy = CastPolicy::Borrow) const;

  // Comes first in each change. Raises unless the container may be changed with this operation.
  void require(Operation operation);

  // Converts a value that the container will store. An object is copied, as it may be one of the elements.
  Slot incoming(const Use& use, PyObject* python);

  // Finds a key. A key of the wrong type is simply not there.
  bool find(PyObject* key, Slot& key_slot, Slot& value);

  // These describe a change to the container.
  void add_range(Change& change, Py_ssize_t first, Py_ssize_t end, Fate fate) const;
  void add_growth(Change& change, Py_ssize_t count) const;
  void add_rehashing(Change& change) const;

  Object& object;
  Type& type;
  Slot container;
  Frame frame;
};

// Lets the loops that are reading views lazily catch up, before Python changes a container.
void before_view_changes(void* container);

}  // namespace bwrt
