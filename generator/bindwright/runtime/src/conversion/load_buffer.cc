#include "conversion/load_buffer.h"

#include <cstdlib>
#include <new>

#include "conversion/load.h"
#include "conversion/load_container.h"
#include "conversion/load_items.h"
#include "conversion/load_object.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

bool load_stored_elements(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  const Type& vector = *use.type;
  const Use& element = vector.parts[0];
  Object* object = nullptr;
  // A lone object is an array of one.
  if (element.kind == TableKind::Class && !element.is(UseFlag::Ptr)) slot.p = pointer_to(python, element.type, object);
  if (slot.p) {
    if (object && object->read_only && !use.is(UseFlag::Const)) {
      return frame.refuse_read_only("the object is read-only");
    }
    slot.n = 1;
    frame.depends_on(python);
    return true;
  }
  Slot storage;
  if (!load_container(use, python, storage, frame)) return false;
  slot.p = vector.run(Operation::Data, storage).p;
  slot.n = vector.run(Operation::Size, storage).i;
  return true;
}

// A `void*` that came from C++ has no length, so it will do only where none is asked for.
bool load_handle(const Use& use, PyObject* python, Slot& slot) {
  Object* handle = use.count_slot ? nullptr : find_object(python);
  if (!handle || handle->type->key != kHandleKey) return false;
  slot.p = usable(handle);
  return true;
}

bool may_copy_numbers(const Use& use, PyObject* python, Pass pass) {
  // What C++ writes can be copied back only into a list.
  if (!use.is(UseFlag::Const)) return PyList_Check(python);
  // A buffer of another type of number may match another overload exactly.
  return pass != Pass::Exact || !PyObject_CheckBuffer(python);
}

bool load_copied_numbers(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Use element = use_of(use.type);
  PyObject* items = may_copy_numbers(use, python, frame.pass) ? numbers_of(python, element, frame) : nullptr;
  if (!items) return false;
  slot.n = PySequence_Fast_GET_SIZE(items);
  // One spare element keeps the pointer to an empty array from being null.
  slot.p = frame.own(std::calloc(slot.n + 1, use.type->size), std::free);
  if (!slot.p) throw std::bad_alloc();
  return fill_numbers(element, items, slot.n, static_cast<char*>(slot.p), frame);
}

}  // namespace

bool load_buffer(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  if (python == Py_None) return load_null(use, slot);
  slot = {};
  if (use.kind == TableKind::Sequence) {
    if (!load_stored_elements(use, python, slot, frame)) return false;
  } else if (Py_buffer* view = borrow_buffer(python, *use.type, !use.is(UseFlag::Const), frame)) {
    slot.p = view->buf;
    slot.n = view->len / use.type->size;
  } else if (use.kind == TableKind::Void) {
    return load_handle(use, python, slot);
  } else if (!load_copied_numbers(use, python, slot, frame)) {
    return false;
  }
  return slot.n >= use.min_length || frame.refuse("the buffer is too short");
}

}  // namespace bwrt
