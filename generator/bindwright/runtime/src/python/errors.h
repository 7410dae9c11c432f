// Python's errors, thrown as C++ exceptions so that they unwind C++ frames.
#pragma once

#include <exception>
#include <memory>

#include "python/api.h"

namespace bwrt {

// A Python exception on its way through C++ frames. It may be copied and destroyed on any thread.
class PythonError : public std::exception {
 public:
  // Takes over the error that is set.
  PythonError();
  // Sets it as Python's error again.
  void restore() const;
  const char* what() const noexcept override;

 private:
  struct Raised;
  std::shared_ptr<Raised> raised_;
};

// Clears the error that is set, and returns a new reference to the exception.
PyObject* take_error();
void restore_error(PyObject* error);

// Throws the error that a function of the C API has just set.
[[noreturn]] void throw_python_error();
// `format` is PyErr_Format's.
[[noreturn]] void raise(PyObject* type, const char* format, ...);

// Passes on a result of the C API, or throws if it stands for an error.
inline PyObject* checked(PyObject* result) {
  if (!result) throw_python_error();
  return result;
}

inline int checked(int status) {
  if (status < 0) throw_python_error();
  return status;
}

// Sets aside the current error while it lives, so that Python code can run meanwhile.
class ErrorSetAside {
 public:
  ErrorSetAside() { PyErr_Fetch(&type_, &value_, &traceback_); }
  ErrorSetAside(const ErrorSetAside&) = delete;
  ~ErrorSetAside() { PyErr_Restore(type_, value_, traceback_); }

 private:
  PyObject *type_, *value_, *traceback_;
};

}  // namespace bwrt
