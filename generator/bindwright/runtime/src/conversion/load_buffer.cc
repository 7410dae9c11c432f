#include "conversion/load_buffer.h"

#include <cstdlib>
#include <new>

#include "conversion/load.h"
#include "conversion/load_container.h"
#include "conversion/load_items.h"
#include "conversion/load_object.h"
#include "conversion/number_memory.h"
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

bool load_handle(PyObject* python, Slot& slot) {
  Object* handle = find_object(python);
  if (!handle || handle->type()->key != kHandleKey) return false;
  slot.p = usable(handle);
  slot.n = kUnknownLength;
  return true;
}

void* new_numbers(const Type& type, std::size_t count, Frame& frame) {
  // One spare element keeps the pointer to an empty array from being null.
  void* first = frame.own(std::calloc(count + 1, type.size), std::free);
  if (!first) throw std::bad_alloc();
  return first;
}

bool load_element(Type& type, PyObject* python, void* address, Frame& frame) {
  if (type.kind == TableKind::Complex) {
    Py_complex number = PyComplex_AsCComplex(python);
    if (PyErr_Occurred()) return error_as_mismatch();
    write_complex(type, address, number);
    return true;
  }
  Slot number;
  if (!load(use_of(&type), python, number, frame)) return false;
  write_number(type, address, number);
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
  slot.p = new_numbers(*use.type, slot.n, frame);
  if (use.kind == TableKind::Complex) {
    for (std::size_t index = 0; index < slot.n; ++index) {
      char* address = static_cast<char*>(slot.p) + index * use.type->size;
      if (!load_element(*use.type, PySequence_Fast_GET_ITEM(items, index), address, frame)) return false;
    }
    return true;
  }
  return fill_numbers(element, items, slot.n, static_cast<char*>(slot.p), frame);
}

}  // namespace

std::size_t element_size(const Use& use) {
  if (use.kind != TableKind::Sequence) return use.type->size;
  const Use& element = use.type->parts[0];
  return element.is(UseFlag::Ptr) || element.kind == TableKind::CString ? sizeof(void*) : element.type->size;
}

void* new_cell(const Use& use, Frame& frame) { return new_numbers(*use.type, 1, frame); }

bool load_buffer(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  if (use.is(UseFlag::InOut)) {
    slot.p = new_cell(use, frame);
    slot.n = 1;
    // An array of one converts to a number, but is meant for the overload that writes to it.
    return !PySequence_Check(python) && load_element(*use.type, python, slot.p, frame);
  }
  if (python == Py_None) return load_null(use, slot);
  slot = {};
  if (use.kind == TableKind::Sequence) {
    if (!load_stored_elements(use, python, slot, frame)) return false;
  } else if (Py_buffer* view = borrow_buffer(python, *use.type, !use.is(UseFlag::Const), frame)) {
    slot.p = view->buf;
    slot.n = view->len / use.type->size;
  } else if (use.kind == TableKind::Void) {
    return load_handle(python, slot);
  } else if (!load_copied_numbers(use, python, slot, frame)) {
    return false;
  }
  return slot.n >= use.min_length || frame.refuse("the buffer is too short");
}

}  // namespace bwrt
