// A C function that does nothing: no binding can be called faster.
#include <Python.h>

static PyObject* nothing(PyObject*, PyObject* const*, Py_ssize_t) { Py_RETURN_NONE; }
static PyMethodDef methods[] = {{"nothing", reinterpret_cast<PyCFunction>(nothing), METH_FASTCALL, nullptr}, {}};
static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "calls_floor", nullptr, -1, methods};
PyMODINIT_FUNC PyInit_calls_floor() { return PyModule_Create(&definition); }
