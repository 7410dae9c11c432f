// C++ exceptions as Python's. Every function that Python calls runs its body under `guarded`.
#pragma once

#include <exception>

#include "python/api.h"

namespace bwrt {

// Sets the Python error for the C++ exception that is being handled. `error` is that exception, or null if it is no
// std::exception. Passing it saves throwing it again to find its type.
void translate_exception(std::exception* error) noexcept;

// Hook: sets the error and returns true if the exception is of a class of the library's or of pybind11's.
inline bool (*translate_bound_exception)(std::exception* error) = nullptr;

// Runs `body` at the boundary to Python, where no C++ exception may pass. If it throws, this returns `failure`.
template <class Result = PyObject*, class Body>
BW_INLINE Result guarded(Body body, Result failure = nullptr) noexcept {
  try {
    return body();
  } catch (std::exception& error) {
    translate_exception(&error);
    return failure;
  } catch (...) {
    translate_exception(nullptr);
    return failure;
  }
}

// The same for a body with no result. It returns 0 or -1, as the C API's slots do.
template <class Body>
int guarded_status(Body body) noexcept {
  return guarded<int>(
      [&] {
        body();
        return 0;
      },
      -1);
}

}  // namespace bwrt
