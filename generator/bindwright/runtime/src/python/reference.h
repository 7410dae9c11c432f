// Reference counting.
#pragma once

#include <utility>

#include "python/api.h"
#include "python/errors.h"

namespace bwrt {

// An owned reference. Making one from null throws the error that is set, so it can wrap any call of the C API.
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

// A new reference to an object that the caller has only borrowed.
inline Ref share(PyObject* object) { return Ref(Py_NewRef(object)); }

// Any of Python's object structures as a plain object.
template <class Structure>
PyObject* as_python(Structure* object) {
  return reinterpret_cast<PyObject*>(object);
}

}  // namespace bwrt
