#include "members/copying.h"

#include "conversion/cast_object.h"
#include "conversion/write_back.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/reference.h"
#include "python/support.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

PyObject* copy_method(PyObject* self, PyObject* memo) {
  return guarded([&] {
    Object* object = find_object(self);
    if (!object) raise(PyExc_TypeError, "%s needs its own __copy__", Py_TYPE(self)->tp_name);
    if (Py_TYPE(self) != object->type()->python) {
      return support("_pickling.copy_subclass", "(OOO)", self, object->type()->python, memo ? memo : Py_None).release();
    }
    return copy_of(object);
  });
}

PyMethodDef copy_methods[] = {
    {"__copy__", copy_method, METH_NOARGS, "A copy, made by the C++ copy constructor."},
    {"__deepcopy__", copy_method, METH_O, "A copy, made by the C++ copy constructor."},
    {},
};

}  // namespace

void add_copy_methods(PyTypeObject* python) {
  // They fill no slot, so they can go straight into the dictionary.
  for (PyMethodDef* method = copy_methods; method->ml_name; ++method) {
    checked(PyDict_SetItemString(python->tp_dict, method->ml_name, Ref(PyDescr_NewMethod(python, method))));
  }
}

PyObject* copy_if_borrowed(PyObject*, PyObject* python) {
  return guarded([&] {
    Object* object = find_object(python);
    bool is_copied = object && object->is_borrowed() && object->type()->can(Operation::Copy);
    return is_copied ? copy_of(object) : Py_NewRef(python);
  });
}

PyObject* assign_in_place_function(PyObject*, PyObject* arguments) {
  return guarded([&] {
    PyObject *given, *written;
    if (!PyArg_ParseTuple(arguments, "OO", &given, &written)) throw_python_error();
    return PyBool_FromLong(assign_in_place(given, written));
  });
}

}  // namespace bwrt
