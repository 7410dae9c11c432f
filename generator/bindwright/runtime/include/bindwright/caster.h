// Lets a table use any pybind11 type caster. Only the casters' own shard includes this.
#pragma once

#include <pybind11/pybind11.h>

#include <chrono>
#include <limits>
#include <memory>
#include <utility>

#include "table.h"

namespace bwrt {

inline void check_range(pybind11::handle, const void*) {}

// pybind11 lets a duration wrap round if its count cannot hold the value.
template <class Count, class Period>
void check_range(pybind11::handle source, const std::chrono::duration<Count, Period>*) {
  if constexpr (std::numeric_limits<Count>::is_integer) {
    if (!PyFloat_Check(source.ptr()) && !pybind11::hasattr(source, "total_seconds")) return;
    double seconds =
        PyFloat_Check(source.ptr()) ? source.cast<double>() : source.attr("total_seconds")().cast<double>();
    double count = seconds * Period::den / Period::num;
    using Limits = std::numeric_limits<Count>;
    if (!(count > Limits::lowest() - 1.0 && count < Limits::max() + 1.0)) {
      PyErr_SetString(PyExc_OverflowError, "the duration is out of range for its C++ type");
      throw pybind11::error_already_set();
    }
  }
}

template <class T>
struct Caster {
  using Converter = pybind11::detail::make_caster<T>;

  // A view such as Eigen::Ref points into its converter, so the two live and die together.
  struct Loaded {
    Converter converter;
    std::unique_ptr<T> value;
    pybind11::object source;
  };

  static void load(Slot* slots) {
    pybind11::detail::loader_life_support temporaries;
    auto loaded = std::make_unique<Loaded>();
    loaded->source = pybind11::reinterpret_borrow<pybind11::object>(static_cast<PyObject*>(slots[1].p));
    slots[0].p = nullptr;
    check_range(loaded->source, static_cast<T*>(nullptr));
    if (!loaded->converter.load(loaded->source, slots[2].i != 0)) return;
    loaded->value.reset(new T(pybind11::detail::cast_op<T>(std::move(loaded->converter))));
    slots[0].p = loaded->value.get();
    slots[1].p = loaded.release();
  }

  static void unload(void* loaded) { delete static_cast<Loaded*>(loaded); }

  // Slot 2 says whether the value may be moved from, and slot 3 holds the owner of a mutable one.
  static void cast(Slot* slots) {
    using Policy = pybind11::return_value_policy;
    T& value = *static_cast<T*>(slots[1].p);
    pybind11::handle owner(static_cast<PyObject*>(slots[3].p));
    if (slots[2].i) {
      slots[0].p = Converter::cast(std::move(value), Policy::move, {}).ptr();
    } else {
      slots[0].p = Converter::cast(value, owner ? Policy::reference_internal : Policy::copy, owner).ptr();
    }
  }
};

}  // namespace bwrt
