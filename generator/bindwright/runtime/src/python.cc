// Python's errors, references and helpers, as C++ needs them.
#include <cstdarg>

#include "types.h"

namespace bwrt {

struct PythonError::Raised {
  Raised() {
    PyObject *type, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    PyErr_NormalizeException(&type, &value, &traceback);
    if (traceback) PyException_SetTraceback(value, traceback);
    Py_XDECREF(type);
    Py_XDECREF(traceback);
  }
  ~Raised() { release_anywhere(value); }
  PyObject* value;
  std::string message;
};

PythonError::PythonError() : raised_(std::make_shared<Raised>()) {}

void PythonError::restore() const {
  PyObject* value = raised_->value;
  PyErr_Restore(Py_NewRef(Py_TYPE(value)), Py_NewRef(value), PyException_GetTraceback(value));
}

const char* PythonError::what() const noexcept {
  if (raised_->message.empty() && python_is_usable()) {
    Gil gil;
    PyObject* text = PyUnicode_FromFormat("%s: %S", Py_TYPE(raised_->value)->tp_name, raised_->value);
    const char* utf8 = text ? PyUnicode_AsUTF8(text) : nullptr;
    raised_->message = utf8 ? utf8 : (PyErr_Clear(), "a Python exception");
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

bool python_is_usable() {
#if PY_VERSION_HEX >= 0x030D0000
  bool is_finalizing = Py_IsFinalizing();
#else
  bool is_finalizing = _Py_IsFinalizing();
#endif
  return Py_IsInitialized() && !is_finalizing;
}

void release_anywhere(PyObject* object) {
  if (!object || !python_is_usable()) return;
  Gil gil;
  Py_DECREF(object);
}

Ref support(const char* function, const char* format, ...) {
  va_list values;
  va_start(values, format);
  PyObject* built = Py_VaBuildValue(format, values);
  va_end(values);
  Ref arguments(built);
  static auto& known = *new std::unordered_map<const char*, PyObject*>;
  PyObject*& found = known[function];
  if (!found) {
    std::string_view name = function;
    Ref part(
        PyUnicode_FromFormat("%U.%U", Ref(PyModule_GetNameObject(package)).get(), Ref(decode(cut(name, "."))).get()));
    found = checked(PyObject_GetAttr(Ref(PyImport_Import(part)), Ref(decode(name))));
  }
  return Ref(PyObject_Call(found, arguments, nullptr));
}

}  // namespace bwrt
