#pragma once
#include <pybind11/pybind11.h>

template <>
struct pybind11::detail::type_caster<demo::Celsius> {
  PYBIND11_TYPE_CASTER(demo::Celsius, const_name("float"));
  bool load(handle source, bool) { return PyFloat_Check(source.ptr()) && (value.degrees = source.cast<double>(), true); }
  static handle cast(demo::Celsius t, return_value_policy, handle) { return PyFloat_FromDouble(t.degrees); }
};
