#include "members/view_buffer.h"

#include "conversion/number_memory.h"
#include "members/view.h"
#include "objects/activity.h"
#include "objects/instances.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "tables/kinds.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

void export_buffer(PyObject* self, Py_buffer* buffer, int flags) {
  View view(self);
  if (!is_number(view.element().kind)) raise(PyExc_BufferError, "only a container of numbers is a buffer");
  const Type& number = *view.element().type;
  Py_ssize_t count = view.size();
  // Even an empty buffer needs an address.
  static long long nowhere;
  void* data = count ? view.type.run(Operation::Data, view.container).p : &nowhere;
  checked(PyBuffer_FillInfo(buffer, self, data, count * number.size, view.object.read_only, flags));
  buffer->itemsize = number.size;
  if (buffer->format) buffer->format = const_cast<char*>(buffer_format(number));
  auto* shape = new Py_ssize_t(count);
  buffer->internal = shape;
  if (buffer->shape) buffer->shape = shape;
  ++view.object.buffer_exports;
  ++activity.buffer_exports;
  exported_views.insert(&view.object);
}

int get_buffer(PyObject* self, Py_buffer* buffer, int flags) {
  buffer->obj = nullptr;
  return guarded_status([&] { export_buffer(self, buffer, flags); });
}

void release_buffer(PyObject* self, Py_buffer* buffer) {
  delete static_cast<Py_ssize_t*>(buffer->internal);
  Object* view = find_object(self);
  if (!--view->buffer_exports) exported_views.erase(view);
  --activity.buffer_exports;
}

}  // namespace

PyBufferProcs view_buffer = {get_buffer, release_buffer};

}  // namespace bwrt
