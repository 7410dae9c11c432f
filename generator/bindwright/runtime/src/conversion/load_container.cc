#include "conversion/load_container.h"

#include <cstring>
#include <utility>
#include <vector>

#include "conversion/load.h"
#include "conversion/load_buffer.h"
#include "conversion/load_items.h"
#include "conversion/write_back.h"
#include "lifetimes/keeping.h"
#include "objects/object.h"
#include "python/errors.h"
#include "python/reference.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Plain bytes have no sign, but the items of an array of the other sign would wrap round.
bool keeps_values(const Py_buffer& view, const Type& number) {
  if (number.kind != TableKind::Int || number.size != 1 || !view.format) return true;
  char format = view.format[std::strlen(view.format) - 1];
  if (format != (number.is(TypeFlag::Signed) ? 'B' : 'b')) return true;
  return PyBytes_Check(view.obj) || PyByteArray_Check(view.obj);
}

// For a container that stores its numbers side by side.
bool load_numbers(const Type& type, PyObject* python, Slot container, Frame& frame) {
  const Use& element = type.parts[0];
  // The numbers are copied, so nothing depends on the buffer.
  std::vector<Ref>* sources = std::exchange(frame.sources, nullptr);
  Py_buffer* view = borrow_buffer(python, *element.type, false, frame);
  frame.sources = sources;
  if (view && view->ndim == 1 && keeps_values(*view, *element.type)) {
    type.run(Operation::Resize, container, slot_of_number(view->len / view->itemsize));
    if (view->len) std::memcpy(type.run(Operation::Data, container).p, view->buf, view->len);
    return true;
  }
  PyObject* items = numbers_of(python, element, frame);
  if (!items) return false;
  Py_ssize_t count = PySequence_Fast_GET_SIZE(items);
  type.run(Operation::Resize, container, slot_of_number(count));
  return fill_numbers(element, items, count, static_cast<char*>(type.run(Operation::Data, container).p), frame);
}

bool load_elements(const Type& type, PyObject* python, Slot container, Frame& frame) {
  const Use& element = type.parts[0];
  PyObject* items = items_of(python, element, frame);
  if (!items) return false;
  Py_ssize_t count = PyTuple_GET_SIZE(items);
  if (type.is(TypeFlag::Fixed) && type.run(Operation::Size, container).i != count) {
    return frame.refuse("the length is wrong");
  }
  if (type.can(Operation::Reserve)) type.run(Operation::Reserve, container, slot_of_number(count));
  for (Py_ssize_t index = 0; index < count; ++index) {
    Slot slot;
    if (!load(element, PyTuple_GET_ITEM(items, index), slot, frame)) return false;
    if (frame.is_dry_run) continue;
    if (type.is(TypeFlag::Fixed)) {
      type.run(Operation::Set, container, slot_of_number(index), slot);
    } else {
      type.run(Operation::Append, container, slot);
    }
  }
  return true;
}

bool load_pairs(const Type& type, PyObject* python, Slot container, Frame& frame) {
  bool is_mapping = PyDict_Check(python) || (PyMapping_Check(python) && PyObject_HasAttrString(python, "items"));
  if (!is_mapping) return false;
  PyObject* items = frame.own(Ref(PyMapping_Items(python)));
  for (Py_ssize_t index = 0; index < PyList_GET_SIZE(items); ++index) {
    PyObject *key, *value;
    if (!PyArg_UnpackTuple(PyList_GET_ITEM(items, index), "item", 2, 2, &key, &value)) throw_python_error();
    Slot key_slot, value_slot;
    if (!load(type.parts[0], key, key_slot, frame) || !load(type.parts[1], value, value_slot, frame)) return false;
    if (!frame.is_dry_run) type.run(Operation::Set, container, key_slot, value_slot);
  }
  return true;
}

// A span that Python can pass has a second part, which describes its memory as a buffer.
bool load_span(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  Slot memory;
  if (type.parts.size() < 2 || python == Py_None || !load_buffer(type.parts[1], python, memory, frame)) return false;
  slot.p = frame.own(type.run(Operation::Make, memory).p, type.destroy);
  return true;
}

}  // namespace

bool load_container(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  Type& type = *use.type;
  if (use.kind == TableKind::Span) return load_span(type, python, slot, frame);
  Object* view = Py_TYPE(python) == type.python ? sole_object(python) : nullptr;
  if (view && use.is(UseFlag::Ref | UseFlag::Ptr | UseFlag::Buffer) && !use.is(UseFlag::InOut)) {
    slot.p = usable(view);
    frame.depends_on(python);
    return !view->read_only || use.is(UseFlag::Const) || frame.refuse_read_only("the container is read-only");
  }
  // A copy has the comparator too.
  if (view && type.can(Operation::Make) && type.can(Operation::Copy)) {
    slot.p = frame.own(type.run(Operation::Copy, slot_of(usable(view))).p, type.destroy);
    if (frame.sources) collect_kept(view, *frame.sources);
    return true;
  }
  if (!type.can(Operation::New) && has_keys(type.kind)) return frame.refuse("only a view has a comparator to give it");
  if (!type.can(Operation::New) || (needs_write_back(use) && !can_write_back(python))) return false;
  slot.p = frame.own(type.run(Operation::New).p, type.destroy);
  Slot container = slot_of(slot.p);
  if (type.kind == TableKind::Mapping) return load_pairs(type, python, container, frame);
  bool is_flat = is_number(type.parts[0].kind) && type.can(Operation::Data) && type.can(Operation::Resize);
  return is_flat ? load_numbers(type, python, container, frame) : load_elements(type, python, container, frame);
}

}  // namespace bwrt
