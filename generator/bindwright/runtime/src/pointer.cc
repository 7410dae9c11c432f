// The primitives of JavaCPP's Pointer methods. _pointer.py builds the methods on them.
#include "call.h"

namespace bwrt {
namespace {

PyObject* pointer_class = nullptr;

Object& object_of(PyObject* python) {
  Object* object = find_object(python);
  if (!object) raise(PyExc_TypeError, "%s is not a C++ object", Py_TYPE(python)->tp_name);
  return *object;
}

// A lone object is an array of one.
NativeArray array_of(const Object& object) {
  if (object.value && object.extra && object.extra->array.first) return object.extra->array;
  std::size_t count = object.value != nullptr;
  return {static_cast<char*>(object.value), 0, count, count};
}

// (address, address of the current element, size, position, limit, capacity)
PyObject* inspect(PyObject*, PyObject* python) {
  return guarded([&] {
    const Object& object = object_of(python);
    NativeArray array = array_of(object);
    return Py_BuildValue("(NNnnnn)", PyLong_FromVoidPtr(array.first), PyLong_FromVoidPtr(object.value),
                         object.type->size, array.position, array.limit, array.capacity);
  });
}

PyObject* close_object(PyObject*, PyObject* python) {
  return guarded([&] {
    close(&object_of(python));
    Py_RETURN_NONE;
  });
}

void point_at(Object& object, NativeArray array) {
  let_go(&object, Fate::Expired);
  hold_borrowed(&object, array.first + array.position * object.type->size);
  object.more().array = array;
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
    if (position < 0 || position >= capacity)
      raise(PyExc_IndexError, "the position must be from 0 to %zd", capacity - 1);
    if (!wants_new && !(object->extra && object->extra->array.first)) return Py_NewRef(python);
    array.position = position;
    array.limit = limit;
    Ref result = share(python);
    if (wants_new) {
      Object* original = std::exchange(object, new_wrapper(object->type));
      result = Ref(object->self);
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
    Type* span = find_type("bytes_of_object");
    Giving giving;
    giving.lender = &object;
    giving.read_only = object.read_only || !object.type->is(kTrivial);
    Slot memory = slot_of(usable(&object));
    memory.n = count * object.type->size;
    return wrap_owned(span, span->run(opMake, memory).p, giving);
  });
}

PyObject* new_array(Type* type, Py_ssize_t count) {
  if (count < 1) raise(PyExc_ValueError, "an array needs at least one element");
  std::vector<Ref> storage;
  Frame frame;
  frame.sources = &storage;
  void* array = frame.own(type->run(opArray, slot_of_number(count)).p, type->destroy_array);
  Object* object = new_wrapper(type);
  Ref python(object->self);
  std::size_t length = count;
  point_at(*object, {static_cast<char*>(array), 0, length, length});
  hold(object, storage[0]);
  return python.release();
}

PyObject* cast_pointer(Type* type, PyObject* pointer) {
  Ref target(PyObject_GetAttrString(pointer, "_target"));
  Object* source = target == Py_None ? nullptr : &object_of(target);
  Object* object = new_wrapper(type);
  Ref python(object->self);
  if (!source || source->fate == Fate::Closed) {
    object->fate = Fate::Closed;
    return python.release();
  }
  void* value = upcast(source->type, usable(source), type);
  if (!value && source->type->key == "void_p") value = source->value;
  if (!value) raise(PyExc_TypeError, "a pointer to %s is not a pointer to %s", source->type->name(), type->name());
  hold_borrowed(object, value);
  object->read_only = source->read_only;
  object->gives_bytes = source->gives_bytes;
  lend(source, object);
  return python.release();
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
  return new_instance(reinterpret_cast<PyTypeObject*>(python), nullptr, nullptr);
}

PyMethodDef primitives[] = {
    {"allocate", allocate, METH_O, nullptr},
    {"inspect", inspect, METH_O, nullptr},
    {"close", close_object, METH_O, nullptr},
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

// The class's own members are added after these, so one of the same name wins.
void add_pointer_api(Type& type) {
  static PyObject* methods = support("_pointer.methods", "()").release();
  checked(PyDict_Merge(type.python->tp_dict, methods, 0));
}

PyObject* construct_as_pointer(Type* type, PyObject* argument) {
  if (Py_TYPE(argument) == reinterpret_cast<PyTypeObject*>(pointer_class)) return cast_pointer(type, argument);
  if (!type->can(opArray) || !PyLong_CheckExact(argument)) return nullptr;
  Py_ssize_t count = PyLong_AsSsize_t(argument);
  if (count == -1 && PyErr_Occurred()) throw_python_error();
  return new_array(type, count);
}

// A type that is declared and never defined has only the null handle to construct.
PyObject* null_handle(Type* type) {
  if (type->size) return nullptr;
  Object* object = new_wrapper(type);
  object->fate = Fate::Closed;
  return object->self;
}

}  // namespace bwrt
