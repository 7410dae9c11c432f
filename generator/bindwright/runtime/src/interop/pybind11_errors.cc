#include "interop/pybind11_errors.h"

#include <pybind11/pybind11.h>

#include "objects/pybind11_internals.h"

namespace bwrt {

bool restore_pybind11_error(std::exception& error) {
  if (auto* raised = dynamic_cast<py::error_already_set*>(&error)) {
    raised->restore();
  } else if (auto* builtin = dynamic_cast<py::builtin_exception*>(&error)) {
    builtin->set_error();
  } else {
    return false;
  }
  return true;
}

}  // namespace bwrt
