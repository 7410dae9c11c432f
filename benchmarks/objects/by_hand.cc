// api.h bound by hand, with pybind11 or, if NANOBIND is defined, with nanobind.
#include "api.h"

#ifdef NANOBIND
#include <nanobind/nanobind.h>
#include <nanobind/stl/shared_ptr.h>
namespace lib = nanobind;
constexpr auto kBorrow = lib::rv_policy::reference_internal;
using SharedClass = lib::class_<Shared>;
#define MODULE NB_MODULE(objects_nanobind, m)
#else
#include <pybind11/pybind11.h>
namespace lib = pybind11;
constexpr auto kBorrow = lib::return_value_policy::reference_internal;
using SharedClass = lib::class_<Shared, std::shared_ptr<Shared>>;
#define MODULE PYBIND11_MODULE(objects_pybind11, m)
#endif

MODULE {
  lib::class_<Part>(m, "Part");
  lib::class_<PolymorphicPart>(m, "PolymorphicPart");
  lib::class_<Plain>(m, "Plain").def(lib::init<>()).def("part", &Plain::part, kBorrow);
  lib::class_<Polymorphic>(m, "Polymorphic").def(lib::init<>()).def("part", &Polymorphic::part, kBorrow);
  SharedClass(m, "Shared").def(lib::init<>()).def("part", &Shared::part, kBorrow);
  m.def("make_shared", &make_shared);
  m.def("share", &share);
}
