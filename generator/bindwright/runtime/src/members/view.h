// A live view is the wrapper of a C++ container. This is what the methods of all views share.
#pragma once

#include <bindwright/table.h>

#include "conversion/cast_options.h"
#include "conversion/frame.h"
#include "lifetimes/invalidation.h"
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
  explicit View(PyObject* self) : object(*find_object(self)), type(*object.type), container(slot_of(usable(&object))) {}

  Py_ssize_t size() const { return type.run(Operation::Size, container).i; }
  Slot at(Py_ssize_t index) const { return type.run(Operation::At, container, slot_of_number(index)); }
  // Of a mapping, this is the value.
  const Use& element() const { return type.parts[type.kind == TableKind::Mapping ? 1 : 0]; }

  // Converts a Python index, which may be negative, and checks it.
  Py_ssize_t index(PyObject* python) const;

  // For casting an element.
  CastOptions cast_options(CastPolicy policy = CastPolicy::Borrow) const;

  // Raises unless the container may be changed with this operation.
  void require(Operation operation) const;

  // Converts a value that the container will store. An object is copied, as it may be one of the elements.
  Slot incoming(const Use& use, PyObject* python);

  // Finds a key. A key of the wrong type is simply not there.
  bool find(PyObject* key, Slot& key_slot, Slot& value);

  // These invalidate the wrappers of the elements that a change would leave dangling.
  void invalidate_range(Py_ssize_t first, Py_ssize_t end, Change change) const;
  void before_growing() const;
  void before_rehashing() const;

  Object& object;
  Type& type;
  Slot container;
  Frame frame;
};

}  // namespace bwrt
