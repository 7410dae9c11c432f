#include "members/function_objects.h"

#include <vector>

#include "calls/construction.h"
#include "calls/fast_path.h"
#include "members/templates.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/native_types.h"
#include "python/reference.h"
#include "python/support.h"
#include "python/text.h"
#include "tables/rows.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

PyTypeObject *method_type, *function_type;

// This owns every function. Overloads are known by address, as the keys of kept fields, so none may be freed.
auto& all_functions = *new std::vector<Function*>;

PyObject* call_init(PyObject* callable, PyObject* const* args, std::size_t flagged_count, PyObject* names) {
  std::size_t count = PyVectorcall_NARGS(flagged_count);
  return guarded([&] {
    initialise(as_function(callable)->scope, {args, count, names});
    Py_RETURN_NONE;
  });
}

PyObject* bind_method(PyObject* function, PyObject* instance, PyObject*) {
  if (!instance || instance == Py_None) return Py_NewRef(function);
  if (!has_instances(as_function(function))) return PyMethod_New(function, instance);
  return guarded([&] { return bind_template(function, instance); });
}

PyObject* bind_nothing(PyObject* function, PyObject*, PyObject*) { return Py_NewRef(function); }

PyObject* function_repr(PyObject* function) {
  return guarded([&] {
    return PyUnicode_FromFormat("<C++ function %U>", Ref(PyObject_GetAttrString(function, "__qualname__")).get());
  });
}

// Pickles it by name.
PyObject* function_reduce(PyObject* function, PyObject*) { return PyObject_GetAttrString(function, "__qualname__"); }

// Its scope's key and its name, as the package's data and the rows know it.
PyObject* describe_place(PyObject* python, void*) {
  Function* function = as_function(python);
  return guarded(
      [&] { return PyUnicode_FromFormat("%U %U", Ref(decode(function->scope->key)).get(), function->name); });
}

PyGetSetDef descriptions[] = {
    {"__doc__", describe, nullptr, nullptr, const_cast<char*>("doc")},
    {"__name__", describe, nullptr, nullptr, nullptr},
    {"__qualname__", describe, nullptr, nullptr, const_cast<char*>("qualname")},
    {"__module__", describe, nullptr, nullptr, const_cast<char*>("module")},
    {"__signature__", describe, nullptr, nullptr, const_cast<char*>("signature")},
    {"__place__", describe_place, nullptr, nullptr, nullptr},
    {"__overloads__", describe, nullptr, nullptr, const_cast<char*>("overloads")},
    {},
};

PyTypeObject* make_callable_type(const char* name, descrgetfunc bind, unsigned long flags) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Function, vectorcall), READONLY, nullptr}, {}};
  static PyMethodDef methods[] = {{"__reduce__", function_reduce, METH_NOARGS, nullptr}, {}};
  PyType_Slot slots[] = {python_slot(Py_tp_call, PyVectorcall_Call), python_slot(Py_tp_descr_get, bind),
                         python_slot(Py_tp_repr, function_repr),     python_slot(Py_mp_subscript, choose_instance),
                         python_slot(Py_tp_getset, descriptions),    python_slot(Py_tp_members, members),
                         python_slot(Py_tp_methods, methods),        {}};
  return make_type(name, sizeof(Function), flags | Py_TPFLAGS_HAVE_VECTORCALL, slots);
}

}  // namespace

void create_function_types() {
  method_type = make_callable_type("bindwright.method", bind_method, Py_TPFLAGS_METHOD_DESCRIPTOR);
  function_type = make_callable_type("bindwright.function", bind_nothing, 0);
}

Function* new_function(const Entry* first, const Entry* end, Type* scope, PyObject* name) {
  Verb verb = read_member_row(first).verb;
  bool is_init = verb == Verb::Init || verb == Verb::InitSubclass;
  Function* function = PyObject_New(Function, is_init || verb == Verb::Method ? method_type : function_type);
  checked(as_python(function));
  function->vectorcall = is_init ? call_init : call_unparsed;
  function->overloads = function->overloads_end = nullptr;
  function->rows = first;
  function->rows_end = end;
  function->scope = scope;
  function->instance = nullptr;
  function->chosen = nullptr;
  function->name = Py_NewRef(name);
  all_functions.push_back(function);
  return function;
}

// Names, docs and signatures are looked up in the package's data when someone asks.
PyObject* describe(PyObject* python, void* attribute) {
  return guarded([&] {
    Function* function = as_function(python);
    if (!attribute) return Py_NewRef(function->name);
    return support("_describe.describe", "(sNO)", attribute, decode(function->scope->key), function->name).release();
  });
}

}  // namespace bwrt
