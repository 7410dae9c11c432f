#include "members/pointer_api.h"

#include <bindwright/table.h>

#include <algorithm>
#include <utility>

#include "calls/pointer_construction.h"
#include "conversion/cast_options.h"
#include "conversion/wrapping.h"
#include "interop/instance_slots.h"
#include "interop/metaclass.h"
#include "lifetimes/borrowing.h"
#include "lifetimes/destruction.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/api.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/registry.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

bool is_in_array(const Object& object) { return object.value && object.extra() && object.extra()->array.first; }

// A lone object is an array of one.
NativeArray array_of(const Object& object) {
  if (is_in_array(object)) return object.extra()->array;
  std::size_t count = object.value ? 1 : 0;
  return {static_cast<char*>(object.value), 0, count, count};
}

// Returns (address, address of the current element, size, position, limit, capacity)
PyObject* inspect(PyObject*, PyObject* python) {
  return guarded([&] {
    const Object& object = object_of(python);
    NativeArray array = array_of(object);
    return Py_BuildValue("(NNnnnn)", PyLong_FromVoidPtr(array.first), PyLong_FromVoidPtr(object.value),
                         object.type()->size, array.position, array.limit, array.capacity);
  });
}

PyObject* close_pointer(PyObject*, PyObject* python) {
  return guarded([&] {
    close_object(&object_of(python));
    Py_RETURN_NONE;
  });
}

// Sets the position and limit of an array's pointer, or of a new one that borrows from it.
PyObject* seek(PyObject*, PyObject* arguments) {
  return guarded([&] {
    PyObject* python;
    Py_ssize_t position, limit;
    int wants_new;
    if (!PyArg_ParseTuple(arguments, "Onnp", &python, &position, &limit, &wants_new)) throw_python_error();
    Object* object = &object_of(python);
    usable(object);
    NativeArray array = array_of(*object);
    Py_ssize_t capacity = array.capacity;
    if (limit < 0 || limit > capacity) raise(PyExc_IndexError, "the limit must be from 0 to %zd", capacity);
    if (position < 0 || position >= capacity) {
      raise(PyExc_IndexError, "the position must be from 0 to %zd", capacity - 1);
    }
    if (!wants_new && !is_in_array(*object)) return Py_NewRef(python);
    array.position = position;
    array.limit = limit;
    Ref result = share(python);
    if (wants_new) {
      Object* original = std::exchange(object, new_wrapper(object->type()));
      result = Ref(object->self());
      object->read_only = original->read_only;
      hold_borrowed(object, array.first);
      lend(original, object);
    }
    point_at(*object, array);
    return result.release();
  });
}

// The object's own bytes, as a view that keeps it alive.
PyObject* bytes_of(PyObject*, PyObject* python) {
  return guarded([&] {
    Object& object = object_of(python);
    NativeArray array = array_of(object);
    std::size_t count = array.limit - std::min(array.position, array.limit);
    Type* span = find_type(kMemoryKey);
    CastOptions options;
    options.lender = &object;
    options.read_only = object.read_only || !object.type()->is(TypeFlag::Trivial);
    Slot memory = slot_of(usable(&object));
    memory.n = count * object.type()->size;
    return wrap_owned(span, span->run(Operation::Make, memory).p, options);
  });
}

PyObject* cast_to_class(PyObject*, PyObject* arguments) {
  return guarded([&] {
    PyObject *python, *pointer;
    if (!PyArg_ParseTuple(arguments, "OO", &python, &pointer)) throw_python_error();
    Type* type = type_of_class(python);
    if (!type) raise(PyExc_TypeError, "not a C++ class");
    return cast_pointer(type, pointer);
  });
}

PyObject* allocate(PyObject*, PyObject* python) {
  return instance_new(reinterpret_cast<PyTypeObject*>(python), nullptr, nullptr);
}

PyMethodDef primitives[] = {
    {"allocate", allocate, METH_O, nullptr},
    {"inspect", inspect, METH_O, nullptr},
    {"close", close_pointer, METH_O, nullptr},
    {"seek", seek, METH_VARARGS, nullptr},
    {"bytes_of", bytes_of, METH_O, nullptr},
    {"cast", cast_to_class, METH_VARARGS, nullptr},
    {},
};

}  // namespace

void add_pointer_class() {
  Ref native(PyModule_New("pointer_primitives"));
  checked(PyModule_AddFunctions(native, primitives));
  pointer_class = support("_pointer.start", "(O)", native.get()).release();
}

void add_pointer_methods(Type& type) {
  static PyObject* methods = support("_pointer.methods", "()").release();
  checked(PyDict_Merge(type.python->tp_dict, methods, 0));
}

void add_vector_methods(Type& type) { support("_pointer.add_vector_methods", "(O)", type.python); }

}  // namespace bwrt
