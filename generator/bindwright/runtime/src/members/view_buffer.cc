#include "members/view_buffer.h"

#include "conversion/number_memory.h"
#include "lifetimes/loans.h"
#include "members/view.h"
#include "objects/instances.h"
#include "objects/state.h"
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
  void* data = count ? numbers_to_export(&view.object) : &nowhere;
  checked(PyBuffer_FillInfo(buffer, self, data, count * number.size, view.object.read_only, flags));
  buffer->itemsize = number.size;
  if (buffer->format) buffer->format = const_cast<char*>(buffer_format(number));
  auto* shape = new Py_ssize_t(count);
  buffer->internal = shape;
  if (buffer->shape) buffer->shape = shape;
  ++view.object.own_links().buffer_exports;
  process->exported_views.insert(&view.object);
}

int get_buffer(PyObject* self, Py_buffer* buffer, int flags) {
  buffer->obj = nullptr;
  return guarded_status([&] { export_buffer(self, buffer, flags); });
}

void release_buffer(PyObject* self, Py_buffer* buffer) {
  delete static_cast<Py_ssize_t*>(buffer->internal);
  Object* view = find_object(self);
  // The count was dropped if the array has outlived a loan, and has a copy.
  if (view->links().buffer_exports && !--view->own_links().buffer_exports) process->exported_views.erase(view);
}

}  // namespace

PyBufferProcs view_buffer = {get_buffer, release_buffer};

}  // namespace bwrt
