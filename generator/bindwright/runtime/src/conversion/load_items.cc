#include "conversion/load_items.h"

#include <bindwright/table.h>

#include "conversion/load.h"
#include "conversion/load_number.h"
#include "conversion/number_memory.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/kinds.h"
#include "vocabulary.h"

namespace bwrt {

PyObject* items_of(PyObject* python, const Use& element, Frame& frame) {
  if (PyTuple_Check(python)) return python;
  if (PyUnicode_Check(python) || PyDict_Check(python)) return nullptr;
  bool wants_bytes = is_integral(element.kind) && element.type->size == 1;
  if ((PyBytes_Check(python) || PyByteArray_Check(python)) && !wants_bytes) return nullptr;
  bool is_collection =
      PyList_Check(python) || PyAnySet_Check(python) || support("_values.is_collection", "(O)", python) == Py_True;
  if (!is_collection) return nullptr;
  // Loading an item can run Python code, which must not be able to change the items.
  if (PyObject* items = PySequence_Tuple(python)) return frame.own(Ref(items));
  PyErr_Clear();
  return nullptr;
}

PyObject* numbers_of(PyObject* python, const Use& element, Frame& frame) {
  return PyList_CheckExact(python) ? python : items_of(python, element, frame);
}

bool fill_numbers(const Use& element, PyObject* items, Py_ssize_t count, char* memory, Frame& frame) {
  const Type& type = *element.type;
  const bool is_double = type.kind == TableKind::Float && type.size == sizeof(double);
  for (Py_ssize_t index = 0; index < count; ++index, memory += type.size) {
    if (index >= PySequence_Fast_GET_SIZE(items)) return frame.refuse("the list changed while it was read");
    PyObject* item = PySequence_Fast_GET_ITEM(items, index);
    if (is_double && PyFloat_CheckExact(item)) {
      *reinterpret_cast<double*>(memory) = PyFloat_AS_DOUBLE(item);
      continue;
    }
    Slot slot;
    if (!load_usual_number(element, item, slot) && !load(element, share(item), slot, frame)) return false;
    write_number(type, memory, slot);
  }
  return true;
}

Py_buffer* borrow_buffer(PyObject* python, const Type& type, bool writable, Frame& frame) {
  if (!PyObject_CheckBuffer(python)) return nullptr;
  PyObject* memory = PyMemoryView_FromObject(python);
  if (!memory) {
    PyErr_Clear();
    return nullptr;
  }
  frame.own(Ref(memory));
  Py_buffer* view = PyMemoryView_GET_BUFFER(memory);
  if (!buffer_holds(*view, type) || !PyBuffer_IsContiguous(view, 'C')) return nullptr;
  if (writable && view->readonly) {
    frame.refuse_read_only("the buffer is read-only");
    return nullptr;
  }
  frame.depends_on(memory);
  return view;
}

}  // namespace bwrt
