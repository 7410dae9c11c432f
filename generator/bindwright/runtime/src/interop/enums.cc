#include "interop/enums.h"

#include <typeindex>
#include <unordered_set>

#include "objects/pybind11_internals.h"
#include "python/reference.h"

namespace bwrt {
namespace {

auto& registered_enums = *new std::unordered_set<std::type_index>;
setattrofunc next_setattro = nullptr;

// pybind11 refuses a `py::enum_` whose C++ type is registered as ours are. It looks just after it has given the new
// class its conduit, so that is the moment to step aside.
int setattro_of_pybind11_class(PyObject* python, PyObject* name, PyObject* value) {
  if (PyUnicode_Check(name) && !PyUnicode_CompareWithASCIIString(name, "_pybind11_conduit_v1_")) {
    auto bound = internals->registered_types_py.find(reinterpret_cast<PyTypeObject*>(python));
    if (bound != internals->registered_types_py.end() && bound->second.size() == 1) {
      std::type_index cpp(*bound->second[0]->cpptype);
      if (registered_enums.erase(cpp)) internals->native_enum_type_map.erase(cpp);
    }
  }
  return next_setattro(python, name, value);
}

// Those of other modules, local ones included. None can be added while this module is imported.
const std::unordered_set<std::type_index>& types_bound_by_hand() {
  static auto& found = *[] {
    auto* types = new std::unordered_set<std::type_index>;
    for (const auto& [python, infos] : internals->registered_types_py) {
      for (const detail::type_info* info : infos) {
        if (!type_of(info)) types->emplace(*info->cpptype);
      }
    }
    return types;
  }();
  return found;
}

}  // namespace

void register_enum(const Type& type) {
  if (types_bound_by_hand().count(*type.cpp)) return;
  if (!internals->native_enum_type_map.emplace(*type.cpp, as_python(type.python)).second) return;
  registered_enums.emplace(*type.cpp);
  if (!next_setattro) {
    next_setattro = std::exchange(internals->default_metaclass->tp_setattro, setattro_of_pybind11_class);
  }
}

}  // namespace bwrt
