#include "members/templates.h"

#include "calls/function.h"
#include "members/function_objects.h"
#include "python/exceptions.h"
#include "python/native_types.h"
#include "python/reference.h"
#include "python/support.h"

namespace bwrt {
namespace {

struct BoundTemplate {
  PyObject head;
  PyObject* method;
};

PyObject* method_of(PyObject* bound) { return reinterpret_cast<BoundTemplate*>(bound)->method; }

PyObject* call_bound(PyObject* bound, PyObject* arguments, PyObject* keywords) {
  return PyObject_Call(method_of(bound), arguments, keywords);
}

PyObject* subscript_bound(PyObject* bound, PyObject* arguments) {
  return guarded([&] {
    Ref chosen(choose_instance(PyMethod_GET_FUNCTION(method_of(bound)), arguments));
    return PyMethod_New(chosen, PyMethod_GET_SELF(method_of(bound)));
  });
}

PyObject* attribute_of_bound(PyObject* bound, PyObject* name) { return PyObject_GetAttr(method_of(bound), name); }

PyObject* repr_of_bound(PyObject* bound) { return PyObject_Repr(method_of(bound)); }

int traverse_bound(PyObject* bound, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(bound));
  Py_VISIT(method_of(bound));
  return 0;
}

void free_bound(PyObject* bound) {
  PyTypeObject* type = Py_TYPE(bound);
  PyObject_GC_UnTrack(bound);
  Py_DECREF(method_of(bound));
  PyObject_GC_Del(bound);
  Py_DECREF(type);
}

PyTypeObject* make_bound_type() {
  PyType_Slot slots[] = {python_slot(Py_tp_call, call_bound),
                         python_slot(Py_mp_subscript, subscript_bound),
                         python_slot(Py_tp_getattro, attribute_of_bound),
                         python_slot(Py_tp_repr, repr_of_bound),
                         python_slot(Py_tp_traverse, traverse_bound),
                         python_slot(Py_tp_dealloc, free_bound),
                         {}};
  return make_type("bindwright.bound_template", sizeof(BoundTemplate), Py_TPFLAGS_HAVE_GC, slots);
}

}  // namespace

PyObject* choose_instance(PyObject* python, PyObject* arguments) {
  return guarded([&] {
    Function* function = as_function(python);
    if (!function->chosen) function->chosen = checked(PyDict_New());
    if (PyObject* known = PyDict_GetItem(function->chosen, arguments)) return Py_NewRef(known);
    Ref spelling = support("_templates.choose", "(OO)", python, arguments);
    Function* chosen = new_function(function->rows, function->rows_end, function->scope, function->name);
    chosen->instance = PyUnicode_AsUTF8(spelling.release());  // it lives as long as the function
    checked(PyDict_SetItem(function->chosen, arguments, as_python(chosen)));
    return Py_NewRef(as_python(chosen));
  });
}

PyObject* bind_template(PyObject* function, PyObject* instance) {
  static PyTypeObject* type = make_bound_type();
  Ref method(PyMethod_New(function, instance));
  BoundTemplate* bound = PyObject_GC_New(BoundTemplate, type);
  checked(as_python(bound));
  bound->method = method.release();
  PyObject_GC_Track(bound);
  return as_python(bound);
}

}  // namespace bwrt
