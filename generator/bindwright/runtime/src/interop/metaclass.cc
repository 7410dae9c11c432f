#include "interop/metaclass.h"

#include <pybind11/pybind11.h>

#include <cstring>

#include "calls/construction.h"
#include "objects/instances.h"
#include "objects/pybind11_internals.h"
#include "python/errors.h"
#include "python/native_types.h"
#include "python/reference.h"

namespace bwrt {
namespace {

bool is_static_property(PyObject* python) { return !std::strcmp(Py_TYPE(python)->tp_name, kStaticPropertyTypeName); }

bool is_constructor_name(PyObject* name) {
  if (!PyUnicode_Check(name)) return false;
  return !PyUnicode_CompareWithASCIIString(name, "__init__") || !PyUnicode_CompareWithASCIIString(name, "__new__");
}

// pybind11 would assign over a static variable's descriptor instead of through it.
int class_setattr(PyObject* type, PyObject* name, PyObject* value) {
  PyObject* current = _PyType_Lookup(reinterpret_cast<PyTypeObject*>(type), name);
  if (value && current && is_static_property(current) && !is_static_property(value)) {
    return Py_TYPE(current)->tp_descr_set(current, type, value);
  }
  // The shortcut past __new__ and __init__ is right only while they are ours.
  if (current && is_constructor_name(name)) reinterpret_cast<PyTypeObject*>(type)->tp_vectorcall = nullptr;
  return internals->default_metaclass->tp_setattro(type, name, value);
}

// A metaclass's own __doc__ would hide type's descriptor, through which help() reads a lazy doc.
PyObject* doc_descriptor() {
  static PyObject* name = PyUnicode_InternFromString("__doc__");
  return _PyType_Lookup(&PyType_Type, name);
}

PyObject* get_class_doc(PyObject* type, void*) {
  return Py_TYPE(doc_descriptor())->tp_descr_get(doc_descriptor(), type, nullptr);
}

int set_class_doc(PyObject* type, PyObject* doc, void*) {
  return Py_TYPE(doc_descriptor())->tp_descr_set(doc_descriptor(), type, doc);
}

// tp_vectorcall is ignored under pybind11's metaclass, so ours derives from it and sets the flag.
PyTypeObject* make_metaclass() {
  static PyGetSetDef attributes[] = {{"__doc__", get_class_doc, set_class_doc, nullptr, nullptr}, {}};
  PyType_Slot slots[] = {python_slot(Py_tp_setattro, class_setattr), python_slot(Py_tp_getset, attributes), {}};
  PyType_Spec spec = {"bindwright.type", sizeof(PyHeapTypeObject) + sizeof(Type*), 0,
                      Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
  PyObject* base = as_python(internals->default_metaclass);
  auto* made = reinterpret_cast<PyTypeObject*>(checked(PyType_FromSpecWithBases(&spec, base)));
  made->tp_vectorcall_offset = offsetof(PyTypeObject, tp_vectorcall);
  made->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
  return made;
}

}  // namespace

void find_metaclass() {
  internals = &detail::get_internals();
  join_process(internals->shared_data["bindwright.process." + std::to_string(kLayoutVersion)]);
  if (!process->metaclass) process->metaclass = make_metaclass();
  metaclass = process->metaclass;
}

Type* type_of_class(PyObject* python) { return PyObject_TypeCheck(python, metaclass) ? type_slot(python) : nullptr; }

void set_type_of_class(PyObject* python, Type* type) { type_slot(python) = type; }

void use_fast_construction(Type& type) { type.python->tp_vectorcall = construct; }

}  // namespace bwrt
