#include "conversion/load_buffer.h"

#include <cstdlib>
#include <cstring>
#include <new>

#include "conversion/load.h"
#include "conversion/load_container.h"
#include "conversion/load_items.h"
#include "conversion/load_object.h"
#include "conversion/load_text.h"
#include "conversion/number_memory.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// As `argv` is, a list of strings is followed by a null. C may write to those that are not const, so it gets copies.
void end_with_null(const Use& use, Slot storage, Slot& slot, Frame& frame) {
  use.type->run(Operation::Append, storage, Slot{});
  slot.p = use.type->run(Operation::Data, storage).p;
  if (!use.is(UseFlag::Text)) return;
  auto** strings = static_cast<char**>(slot.p);
  for (std::size_t index = 0; index < slot.n; ++index) {
    if (strings[index]) strings[index] = frame.new_string(strings[index], std::strlen(strings[index]))->data();
  }
}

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
  if (element.kind == TableKind::CString && !find_object(python)) end_with_null(use, storage, slot, frame);
  return true;
}

// Rows of numbers lie one after another, so a pointer to them is also one to the numbers.
bool is_made_of(const Type* item, const Type* element) {
  return item == element || (item->kind == TableKind::Sequence && is_made_of(item->parts[0].type, element));
}

// A pointer that came from C++ with no length goes back as it is.
bool load_open_pointer(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Object* pointer = find_object(python);
  if (!pointer || !pointer->type()->is(TypeFlag::Open)) return false;
  if (use.kind != TableKind::Void) {
    const Type* element = use.kind == TableKind::Sequence ? use.type->parts[0].type : use.type;
    if (pointer->type()->parts.empty() || !is_made_of(pointer->type()->parts[0].type, element)) return false;
    if (pointer->read_only && !use.is(UseFlag::Const)) return frame.refuse_read_only("the memory is read-only");
    frame.depends_on(python);
  }
  slot.p = usable(pointer);
  slot.n = kUnknownLength;
  return true;
}

// C++ gets a copy that it could write to, with a NUL after it.
bool load_copied_bytes(const void* first, std::size_t size, const Type& element, Slot& slot, Frame& frame) {
  Ref copy(PyByteArray_FromStringAndSize(static_cast<const char*>(first), size));
  slot.p = PyByteArray_AS_STRING(copy.get());
  slot.n = size / element.size;
  frame.depends_on(frame.own(Ref(PyMemoryView_FromObject(copy))));
  return true;
}

bool load_text_as_buffer(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  if (!load_string_view(python, slot, frame)) return false;
  return use.is(UseFlag::Const) || load_copied_bytes(slot.p, slot.n, *use.type, slot, frame);
}

bool load_read_only_as_copy(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Py_buffer* view = use.is(UseFlag::MayCopy) ? borrow_buffer(python, *use.type, false, frame) : nullptr;
  return view && load_copied_bytes(view->buf, view->len, *use.type, slot, frame);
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
  if (load_open_pointer(use, python, slot, frame)) return true;
  if (use.kind == TableKind::Sequence) {
    if (!load_stored_elements(use, python, slot, frame)) return false;
  } else if (use.is(UseFlag::Text) && (PyUnicode_Check(python) || PyBytes_Check(python))) {
    if (!load_text_as_buffer(use, python, slot, frame)) return false;
  } else if (Py_buffer* view = borrow_buffer(python, *use.type, !use.is(UseFlag::Const), frame)) {
    slot.p = view->buf;
    slot.n = view->len / use.type->size;
  } else if (!load_read_only_as_copy(use, python, slot, frame)) {
    if (use.kind == TableKind::Void || !load_copied_numbers(use, python, slot, frame)) return false;
  }
  return slot.n >= use.min_length || frame.refuse("the buffer is too short");
}

}  // namespace bwrt
