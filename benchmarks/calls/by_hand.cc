// api.h bound by hand, with pybind11 or, if NANOBIND is defined, with nanobind.
#include "api.h"

#ifdef NANOBIND
#include <nanobind/make_iterator.h>
#include <nanobind/nanobind.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <nanobind/trampoline.h>
namespace lib = nanobind;
using Policy = lib::rv_policy;
#define MODULE NB_MODULE(calls_nanobind, m)
#define FIELD def_rw
#define ITERATOR(...) lib::make_iterator(lib::type<Bag>(), "iterator", __VA_ARGS__)
struct PyListener : Listener {
  NB_TRAMPOLINE(Listener, 1);
  int hear(int n) override { NB_OVERRIDE(hear, n); }
};
#else
#include <pybind11/functional.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>
namespace lib = pybind11;
using Policy = lib::return_value_policy;
#define MODULE PYBIND11_MODULE(calls_pybind11, m)
#define FIELD def_readwrite
#define ITERATOR(...) lib::make_iterator(__VA_ARGS__)
struct PyListener : Listener {
  int hear(int n) override { PYBIND11_OVERRIDE(int, Listener, hear, n); }
};
#endif

MODULE {
  lib::enum_<Mode>(m, "Mode").value("Slow", Slow).value("Fast", Fast).export_values();
  lib::class_<Inner>(m, "Inner").FIELD("n", &Inner::n);
  lib::class_<Thing>(m, "Thing")
      .def(lib::init<>())
      .def("get", &Thing::get)
      .def("set", &Thing::set)
      .def("part", &Thing::part, Policy::reference_internal)
      .FIELD("field", &Thing::field);
  lib::class_<Heir, Thing>(m, "Heir").def(lib::init<>());
  lib::class_<Listener, PyListener>(m, "Listener").def(lib::init<>()).def("hear", &Listener::hear);
  lib::class_<Bag>(m, "Bag").def(lib::init<>()).def(
      "__iter__", [](const Bag& bag) { return ITERATOR(bag.begin(), bag.end()); }, lib::keep_alive<0, 1>());
  m.def("add", &add, lib::arg("a"), lib::arg("b") = 2);
  m.def("echo", &echo);
  m.def("pick", static_cast<int (*)(const std::string&)>(&pick));
  m.def("pick", static_cast<int (*)(const Thing&)>(&pick));
  m.def("pick", static_cast<int (*)(double)>(&pick));
  m.def("same", &same);
  m.def("tell", &tell);
  m.def("apply", &apply);
  m.def("fail", &fail);
  m.def("take", &take);
  m.def("give", &give);
}
