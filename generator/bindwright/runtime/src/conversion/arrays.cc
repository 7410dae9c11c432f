#include "conversion/arrays.h"

#include <algorithm>
#include <cstring>
#include <memory>
#include <vector>

#include "conversion/wrapping.h"
#include "objects/instances.h"
#include "objects/state.h"
#include "python/exceptions.h"
#include "python/support.h"
#include "tables/slots.h"

namespace bwrt {
namespace {

// What one export needs for as long as it lasts.
struct ExportedArray {
  ~ExportedArray() {
    if (sharer) type->destroy(sharer);
  }
  Array array{};
  char format[2] = {};
  Type* type = nullptr;
  void* sharer = nullptr;  // a copy of the object that keeps its memory, if copies share that
};

// The class, of those that the object is, that has the rule.
Type* class_with_array(Type* type) {
  if (type->can(Operation::ToArray)) return type;
  for (const Base& base : type->bases) {
    if (Type* found = class_with_array(base.type)) return found;
  }
  return nullptr;
}

void export_array(PyObject* self, Py_buffer* buffer, int flags) {
  Object* object = find_object(self);
  auto exported = std::make_unique<ExportedArray>();
  Array& array = exported->array;
  Type* type = exported->type = class_with_array(object->type());
  void* value = upcast(object->type(), usable(object), type);
  exported->sharer = type->run(Operation::ToArray, slot_of(value), slot_of(&array)).p;
  exported->format[0] = array.format;
  if (object->read_only && (flags & PyBUF_WRITABLE)) raise(PyExc_BufferError, "the object is read-only");
  static long long nowhere;  // even an empty buffer needs an address
  *buffer = {};
  buffer->buf = array.data ? array.data : &nowhere;
  buffer->len = buffer->itemsize = checked(PyBuffer_SizeFromFormat(exported->format));
  buffer->readonly = object->read_only;
  buffer->format = flags & PyBUF_FORMAT ? exported->format : nullptr;
  buffer->ndim = array.dimensions;
  buffer->shape = array.shape;
  buffer->strides = array.strides;
  for (int at = 0; at < array.dimensions; ++at) buffer->len *= array.shape[at];
  if (!array.data && buffer->len) raise(PyExc_BufferError, "the object has no memory");
  if (!array.strides[0])
    PyBuffer_FillContiguousStrides(array.dimensions, array.shape, array.strides, buffer->itemsize, 'C');
  bool takes_strides = (flags & PyBUF_STRIDES) == PyBUF_STRIDES && (flags & PyBUF_C_CONTIGUOUS) != PyBUF_C_CONTIGUOUS;
  if (!takes_strides && !PyBuffer_IsContiguous(buffer, 'C')) raise(PyExc_BufferError, "the memory is not contiguous");
  if (!exported->sharer) {
    ++object->own_links().buffer_exports;
    process->exported_views.insert(object);
  }
  buffer->obj = Py_NewRef(self);
  buffer->internal = exported.release();
}

int get_array_buffer(PyObject* self, Py_buffer* buffer, int flags) {
  buffer->obj = nullptr;
  return guarded_status([&] { export_array(self, buffer, flags); });
}

void release_array_buffer(PyObject* self, Py_buffer* buffer) {
  std::unique_ptr<ExportedArray> exported(static_cast<ExportedArray*>(buffer->internal));
  if (exported->sharer) return;
  Object* object = find_object(self);
  if (object->links().buffer_exports && !--object->own_links().buffer_exports) process->exported_views.erase(object);
}

}  // namespace

PyBufferProcs array_buffer = {get_array_buffer, release_array_buffer};

PyObject* object_over_array(Type* type, PyObject* python) {
  if (!type->can(Operation::FromArray) || !PyObject_CheckBuffer(python)) return nullptr;
  std::vector<Ref> sources;
  sources.push_back(support("_values.plain_memory", "(O)", python));
  const Py_buffer& view = *PyMemoryView_GET_BUFFER(sources[0].get());
  const char* format = view.format + std::strspn(view.format, "@=<");
  if (std::strlen(format) != 1 || *format == 'O' || !view.ndim || view.ndim > Array::kMostDimensions) return nullptr;
  Array array{view.buf, view.ndim, {}, {}, *format};
  std::copy_n(view.shape, view.ndim, array.shape);
  std::copy_n(view.strides, view.ndim, array.strides);
  void* made = type->run(Operation::FromArray, slot_of(&array)).p;
  CastOptions options;
  options.sources = &sources;
  options.depends = true;
  return made ? wrap_owned(type, made, options) : nullptr;
}

}  // namespace bwrt
