#include "python/errors.h"

#include <cstdarg>
#include <string>

#include "python/gil.h"

namespace bwrt {

PyObject* take_error() {
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  PyErr_NormalizeException(&type, &value, &traceback);
  if (traceback) PyException_SetTraceback(value, traceback);
  Py_XDECREF(type);
  Py_XDECREF(traceback);
  return value;
}

void restore_error(PyObject* error) {
  PyErr_Restore(Py_NewRef(Py_TYPE(error)), Py_NewRef(error), PyException_GetTraceback(error));
}

struct PythonError::Raised {
  ~Raised() { release_anywhere(value); }
  PyObject* value = take_error();
  std::string message;
};

PythonError::PythonError() : raised_(std::make_shared<Raised>()) {}

void PythonError::restore() const { restore_error(raised_->value); }

const char* PythonError::what() const noexcept {
  if (raised_->message.empty() && python_is_usable()) {
    Gil gil;
    PyObject* text = PyUnicode_FromFormat("%s: %S", Py_TYPE(raised_->value)->tp_name, raised_->value);
    const char* utf8 = text ? PyUnicode_AsUTF8(text) : nullptr;
    if (!utf8) PyErr_Clear();
    raised_->message = utf8 ? utf8 : "a Python exception";
    Py_XDECREF(text);
  }
  return raised_->message.c_str();
}

void throw_python_error() {
  if (!PyErr_Occurred()) PyErr_SetString(PyExc_TypeError, "a value could not be converted");
  throw PythonError();
}

void raise(PyObject* type, const char* format, ...) {
  va_list values;
  va_start(values, format);
  PyErr_FormatV(type, format, values);
  va_end(values);
  throw PythonError();
}

}  // namespace bwrt
