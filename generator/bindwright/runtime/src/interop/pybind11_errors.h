// pybind11's own exceptions, which its type casters throw.
#pragma once

#include <exception>

namespace bwrt {

// Sets the Python error and returns true, if the exception is one of those.
bool restore_pybind11_error(std::exception& error);

}  // namespace bwrt
