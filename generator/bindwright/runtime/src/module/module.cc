// The extension module `_bindings`. The package imports it, and calls populate() to get its own attributes.
#include <pybind11/pybind11.h>

#include <exception>
#include <vector>

#include "calls/implicit_conversions.h"
#include "conversion/load_object.h"
#include "interop/metaclass.h"
#include "interop/pybind11_errors.h"
#include "members/copying.h"
#include "members/deleting.h"
#include "members/function_objects.h"
#include "members/handles.h"
#include "members/pointer_api.h"
#include "members/properties.h"
#include "module/attributes.h"
#include "module/classes.h"
#include "module/library_exceptions.h"
#include "module/scopes.h"
#include "objects/state.h"
#include "python/api.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/integers.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/registry.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// A folder includes only those below it. These are the three places where one has to call upwards.
void install_hooks() {
  create_python_type = create_class_or_enum;
  convert_implicitly = try_implicit_conversions;
  translate_bound_exception = [](std::exception* error) {
    return (error && restore_pybind11_error(*error)) || set_library_error(error);
  };
}

// The classes of unnamed containers wait until one is first returned.
void create_types(const std::vector<Type*>& types) {
  for (Type* type : types) {
    bool is_named = type->kind != TableKind::Namespace && !type->is(TypeFlag::Unnamed);
    if (is_named || type->kind == TableKind::Class) python_type(find_type(type->key));
  }
}

void fill_scopes(const std::vector<Type*>& types) {
  for (Type* type : types) {
    if (type->kind == TableKind::Namespace) {
      add_members(*type, scope_at(type->key));
    } else if (type->kind == TableKind::Class) {
      add_members(*type, as_python(type->python));
      use_fast_construction(*type);
    }
  }
}

void complete_exceptions(const std::vector<Type*>& types) {
  for (Type* type : types) {
    if (type->is(TypeFlag::Exception)) support("_exceptions.complete_exception", "(OO)", type->exception, type->python);
  }
}

PyObject* populate(PyObject*, PyObject* arguments) {
  return guarded([&] {
    PyObject *module, *imports;
    if (!PyArg_ParseTuple(arguments, "OO", &module, &imports)) throw_python_error();
    if (package) {
      // C++ types are registered once in a process, so a second import shows the first one's.
      checked(PyDict_Merge(PyModule_GetDict(module), PyModule_GetDict(package), 0));
      Py_RETURN_NONE;
    }
    package = Py_NewRef(module);
    find_smallest_ints();
    create_function_types();
    create_property_types();
    const std::vector<Type*>& types = index_tables(imports);
    join_activity(imports);
    if (module_flags.has_any(TypeFlag::PointerApi)) add_pointer_class();
    create_types(types);
    fill_scopes(types);
    complete_exceptions(types);
    Py_RETURN_NONE;
  });
}

PyMethodDef module_functions[] = {
    {"populate", populate, METH_VARARGS, nullptr},
    {"delete", delete_function, METH_O,
     "delete(obj, /)\n--\n\nFree an object that Python owns, or whose ownership is open."},
    {"cast_handle", cast_handle, METH_VARARGS, nullptr},
    {"copy_if_borrowed", copy_if_borrowed, METH_O, nullptr},
    {"assign_in_place", assign_in_place_function, METH_VARARGS, nullptr},
    {},
};

}  // namespace

}  // namespace bwrt

PYBIND11_MODULE(_bindings, module) {
  bwrt::install_hooks();
  bwrt::find_metaclass();
  if (PyModule_AddFunctions(module.ptr(), bwrt::module_functions) < 0) throw pybind11::error_already_set();
}
