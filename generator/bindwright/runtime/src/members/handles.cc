#include "members/handles.h"

#include "conversion/wrapping.h"
#include "objects/instances.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "tables/registry.h"

namespace bwrt {

PyObject* cast_handle(PyObject*, PyObject* arguments) {
  return guarded([&] {
    PyObject *python, *wanted;
    if (!PyArg_ParseTuple(arguments, "OO", &python, &wanted)) throw_python_error();
    Object* handle = find_object(python);
    if (!handle || handle->type()->key != kHandleKey) raise(PyExc_TypeError, "%R is not a handle", python);
    Type* type = find_class(wanted);
    if (!type) raise(PyExc_TypeError, "%R is not a class of this module", wanted);
    CastOptions options;
    options.lender = handle;
    options.read_only = handle->read_only;
    return wrap_borrowed(type, usable(handle), options);
  });
}

}  // namespace bwrt
