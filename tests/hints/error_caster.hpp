#pragma once
#include <pybind11/pybind11.h>

#include <system_error>

template <>
struct pybind11::detail::type_caster<std::error_code> {
  PYBIND11_TYPE_CASTER(std::error_code, const_name("int"));
  bool load(handle given, bool) {
    value.assign(given.cast<int>(), std::generic_category());
    return true;
  }
  static handle cast(const std::error_code& error, return_value_policy, handle) { return int_(error.value()).release(); }
};
