// Reference counting and errors, over the plain C API.
#pragma once

#define PY_SSIZE_T_CLEAN
#include <Python.h>
#include <unistd.h>

#include <cstring>
#include <exception>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#define BW_LIKELY(condition) __builtin_expect(!!(condition), 1)
#define BW_INLINE inline __attribute__((always_inline))

namespace bwrt {

// A Python exception on its way through C++ frames.
class PythonError : public std::exception {
 public:
  PythonError();
  void restore() const;
  const char* what() const noexcept override;

 private:
  struct Raised;
  std::shared_ptr<Raised> raised_;
};

[[noreturn]] void throw_python_error();
[[noreturn]] void raise(PyObject* type, const char* format, ...);

// Sets the Python error for the C++ exception that is being handled.
void translate_exception() noexcept;
// The same, without throwing it again to find its type.
void translate_exception(std::exception& error) noexcept;

inline PyObject* checked(PyObject* result) {
  if (!result) throw_python_error();
  return result;
}

inline int checked(int status) {
  if (status < 0) throw_python_error();
  return status;
}

// An owned reference.
class Ref {
 public:
  Ref() = default;
  explicit Ref(PyObject* stolen) : object_(checked(stolen)) {}
  Ref(Ref&& other) noexcept : object_(other.release()) {}
  Ref& operator=(Ref&& other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Ref() { Py_XDECREF(object_); }
  operator PyObject*() const { return object_; }
  PyObject* get() const { return object_; }
  PyObject* release() { return std::exchange(object_, nullptr); }

 private:
  PyObject* object_ = nullptr;
};

inline Ref share(PyObject* object) { return Ref(Py_NewRef(object)); }

inline PyObject* decode(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogateescape"));
}

inline bool starts_with(const char* text, std::string_view word) {
  return !std::strncmp(text, word.data(), word.size());
}

inline Ref intern(std::string_view name) {
  PyObject* text = decode(name);
  PyUnicode_InternInPlace(&text);
  return Ref(text);
}

// Runs `body` at the boundary to Python, where no C++ exception may pass.
template <class Result = PyObject*, class Body>
BW_INLINE Result guarded(Body body, Result failure = nullptr) noexcept {
  try {
    return body();
  } catch (std::exception& error) {
    translate_exception(error);
    return failure;
  } catch (...) {
    translate_exception();
    return failure;
  }
}

// C++ statics and threads can outlive the interpreter, and must then leave Python alone.
bool python_is_usable();

// An exiting interpreter ends a daemon thread that asks for the GIL, by unwinding it through frames
// that need the GIL. Such a thread waits here for the process to end instead.
template <class Acquire>
void acquire_or_hang(Acquire acquire) {
  try {
    acquire();
  } catch (...) {
    for (;;) pause();
  }
}

class Gil {
 public:
  Gil() : thread_(PyGILState_GetThisThreadState()), was_held_(thread_ && thread_ == _PyThreadState_UncheckedGet()) {
    if (!was_held_) acquire_or_hang([this] { state_ = PyGILState_Ensure(); });
    ++entries;
  }
  Gil(const Gil&) = delete;
  ~Gil() {
    --entries;
    if (!was_held_) PyGILState_Release(state_);
  }
  bool is_on_foreign_thread() const { return !thread_; }

  static inline int entries = 0;  // how many C++ functions have come back into Python, part way through their work

 private:
  PyThreadState* thread_;
  bool was_held_;
  PyGILState_STATE state_{};
};

// Drops a reference from any thread.
void release_anywhere(PyObject* object);

// Calls a function of runtime/python/, named as `_part.function`. `format` is Py_BuildValue's, for a tuple.
Ref support(const char* function, const char* format, ...);

}  // namespace bwrt
