#include "members/deleting.h"

#include "lifetimes/destruction.h"
#include "lifetimes/transfer.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/reference.h"

namespace bwrt {
namespace {

Object* deletable_object(PyObject* python) {
  Object* object = find_object(python);
  if (!object) raise(PyExc_TypeError, "a %s is not a C++ object, so cannot be deleted", Py_TYPE(python)->tp_name);
  usable(object);
  if (object->is_borrowed() && (!open_deleter(object) || is_part_of_its_owner(object))) {
    raise(PyExc_ValueError, "this %s belongs to C++; if the caller is to free it, a rule should say `deletable`",
          Py_TYPE(python)->tp_name);
  }
  return object;
}

PyObject* enter_context(PyObject* self, PyObject*) {
  return guarded([&] {
    deletable_object(self);
    return Py_NewRef(self);
  });
}

PyObject* exit_context(PyObject* self, PyObject*) {
  return guarded([&] {
    // The block may have freed it, or given it to C++.
    Object* object = find_object(self);
    bool is_ours = object && object->value && object->ownership != Ownership::GivenAway;
    if (is_ours && (!object->is_borrowed() || open_deleter(object))) delete_object(object);
    Py_RETURN_NONE;
  });
}

PyMethodDef context_methods[] = {
    {"__enter__", enter_context, METH_NOARGS, "Return this object, which is deleted at the end of the block."},
    {"__exit__", exit_context, METH_VARARGS, "Delete this object."},
    {},
};

}  // namespace

PyObject* delete_function(PyObject*, PyObject* python) {
  return guarded([&] {
    delete_object(deletable_object(python));
    Py_RETURN_NONE;
  });
}

void add_context_methods(PyTypeObject* python) {
  for (PyMethodDef* method = context_methods; method->ml_name; ++method) {
    checked(PyDict_SetItemString(python->tp_dict, method->ml_name, Ref(PyDescr_NewMethod(python, method))));
  }
}

}  // namespace bwrt
