#include "calls/pointer_construction.h"

#include "conversion/frame.h"
#include "lifetimes/borrowing.h"
#include "lifetimes/keeping.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "python/errors.h"
#include "python/reference.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {

PyObject* pointer_class = nullptr;

namespace {

PyObject* null_pointer(Type* type) {
  Object* object = new_wrapper(type);
  object->state = ObjectState::Closed;
  return object->self();
}

PyObject* new_array(Type* type, PyObject* python_count) {
  Py_ssize_t count = PyLong_AsSsize_t(python_count);
  if (count == -1 && PyErr_Occurred()) throw_python_error();
  if (count < 1) raise(PyExc_ValueError, "an array needs at least one element");
  void* first = type->run(Operation::Array, slot_of_number(count)).p;
  Ref storage = capsule_owning(first, type->destroy_array);
  Object* object = new_wrapper(type);
  Ref python(object->self());
  std::size_t length = count;
  point_at(*object, {static_cast<char*>(first), 0, length, length});
  keep_with_wrapper(object, storage);
  return python.release();
}

}  // namespace

PyObject* construct_as_pointer(Type* type, Arguments arguments) {
  if (arguments.names || arguments.count > 1) return nullptr;
  if (arguments.count == 0) return type->size ? nullptr : null_pointer(type);
  PyObject* argument = arguments.values[0];
  if (as_python(Py_TYPE(argument)) == pointer_class) return cast_pointer(type, argument);
  return type->can(Operation::Array) && PyLong_CheckExact(argument) ? new_array(type, argument) : nullptr;
}

PyObject* cast_pointer(Type* type, PyObject* pointer) {
  Ref target(PyObject_GetAttrString(pointer, "_target"));
  Object* source = target == Py_None ? nullptr : &object_of(target);
  if (!source || source->state == ObjectState::Closed) return null_pointer(type);
  void* value = upcast(source->type(), usable(source), type);
  if (!value && source->type()->key == kHandleKey) value = source->value;
  if (!value) raise(PyExc_TypeError, "a pointer to %s is not a pointer to %s", source->type()->name(), type->name());
  Object* object = new_wrapper(type);
  Ref python(object->self());
  hold_borrowed(object, value);
  object->read_only = source->read_only;
  object->gives_bytes = source->gives_bytes;
  lend(source, object);
  return python.release();
}

void point_at(Object& object, NativeArray array) {
  borrow_instead(&object, array.first + array.position * object.type()->size);
  object.ensure_extra().array = array;
}

Object& object_of(PyObject* python) {
  Object* object = find_object(python);
  if (!object) raise(PyExc_TypeError, "%s is not a C++ object", Py_TYPE(python)->tp_name);
  return *object;
}

}  // namespace bwrt
