// The Python objects that stand for C++ functions and methods.
#include "call.h"
// structmember.h needs Python.h first.
#include <structmember.h>

namespace bwrt {
namespace {

PyTypeObject *method_type, *function_type;

Function* as_function(PyObject* python) { return reinterpret_cast<Function*>(python); }

PyObject* call_init(PyObject* callable, PyObject* const* args, std::size_t count, PyObject* names) {
  return guarded([&] {
    initialise(as_function(callable)->scope, args, PyVectorcall_NARGS(count), names);
    Py_RETURN_NONE;
  });
}

PyObject* bind_method(PyObject* function, PyObject* instance, PyObject*) {
  return instance && instance != Py_None ? PyMethod_New(function, instance) : Py_NewRef(function);
}

PyObject* bind_nothing(PyObject* function, PyObject*, PyObject*) { return Py_NewRef(function); }

PyObject* function_repr(PyObject* function) {
  return guarded([&] {
    return PyUnicode_FromFormat("<C++ function %U>", Ref(PyObject_GetAttrString(function, "__qualname__")).get());
  });
}

PyObject* function_reduce(PyObject* function, PyObject*) { return PyObject_GetAttrString(function, "__qualname__"); }

PyGetSetDef descriptions[] = {
    {"__doc__", describe, nullptr, nullptr, const_cast<char*>("doc")},
    {"__name__", describe, nullptr, nullptr, nullptr},
    {"__qualname__", describe, nullptr, nullptr, const_cast<char*>("qualname")},
    {"__module__", describe, nullptr, nullptr, const_cast<char*>("module")},
    {"__signature__", describe, nullptr, nullptr, const_cast<char*>("signature")},
    {"__overloads__", describe, nullptr, nullptr, const_cast<char*>("overloads")},
    {},
};

PyTypeObject* make_callable_type(const char* name, descrgetfunc bind, unsigned long flags) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Function, vectorcall), READONLY, nullptr}, {}};
  static PyMethodDef methods[] = {{"__reduce__", function_reduce, METH_NOARGS, nullptr}, {}};
  PyType_Slot slots[] = {python_slot(Py_tp_call, PyVectorcall_Call),
                         python_slot(Py_tp_descr_get, bind),
                         python_slot(Py_tp_repr, function_repr),
                         python_slot(Py_tp_getset, descriptions),
                         python_slot(Py_tp_members, members),
                         python_slot(Py_tp_methods, methods),
                         {}};
  return make_type(name, sizeof(Function), flags | Py_TPFLAGS_HAVE_VECTORCALL, slots);
}

}  // namespace

PyTypeObject* make_type(const char* name, int size, unsigned long flags, PyType_Slot* slots) {
  flags |= Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION;
  PyType_Spec spec = {name, size, 0, static_cast<unsigned>(flags), slots};
  return reinterpret_cast<PyTypeObject*>(checked(PyType_FromSpec(&spec)));
}

// Names, docs and signatures are looked up in the package's data when someone asks.
PyObject* describe(PyObject* python, void* attribute) {
  return guarded([&] {
    Function* function = as_function(python);
    if (!attribute) return Py_NewRef(function->name);
    return support("_describe.describe", "(sNO)", attribute, decode(function->scope->key), function->name).release();
  });
}

void create_function_types() {
  method_type = make_callable_type("bindwright.method", bind_method, Py_TPFLAGS_METHOD_DESCRIPTOR);
  function_type = make_callable_type("bindwright.function", bind_nothing, 0);
}

// Like the classes that hold them, functions and properties live as long as the process.
Function* new_function(const Entry* first, const Entry* end, Type* scope, PyObject* name) {
  bool is_init = starts_with(first->spec, "init ");
  Function* function =
      PyObject_New(Function, is_init || starts_with(first->spec, "method ") ? method_type : function_type);
  checked(reinterpret_cast<PyObject*>(function));
  function->vectorcall = is_init ? call_init : call_function;
  function->overloads = function->overloads_end = nullptr;
  function->entries = first;
  function->entries_end = end;
  function->scope = scope;
  function->name = Py_NewRef(name);
  return function;
}

bool is_binding(PyObject* python) {
  return Py_TYPE(python) == method_type || Py_TYPE(python) == &PyMethodDescr_Type ||
         starts_with(Py_TYPE(python)->tp_name, "bindwright.");
}

// An entry that starts with `+` belongs to the overload before it.
void parse_entries(Function* function) {
  auto overloads = std::make_unique<Overload[]>(function->entries_end - function->entries);
  Overload* next = overloads.get();
  for (const Entry* entry = function->entries; entry != function->entries_end; ++entry) {
    if (entry->spec[0] != '+') {
      *next = parse_overload(entry->spec, function->scope);
      next->thunk = next->is(kAt) ? field_thunk(*next) : entry->thunk;
      if (next->is(kAt)) next->given = entry->offset;
      ++next;
      continue;
    }
    std::size_t place = std::atoi(std::strchr(entry->spec, ' '));
    Use& use = place ? next[-1].params[place - 1] : next[-1].result;
    if (starts_with(entry->spec, "+deleter")) {
      use.deleter = entry->deleter;
    } else {
      use.default_maker = new Overload(parse_overload(entry->spec, function->scope));
      use.default_maker->thunk = entry->thunk;
    }
  }
  function->overloads_end = next;
  function->overloads = overloads.release();
  if (function->vectorcall == call_function) function->vectorcall = fastest_call(*function);
}

}  // namespace bwrt
