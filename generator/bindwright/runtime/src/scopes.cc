// Turns the tables into modules, classes, enums and their attributes.
#include "call.h"

namespace bwrt {
namespace {

PyObject* as_object(PyTypeObject* type) { return reinterpret_cast<PyObject*>(type); }

// The module or class at a dotted path. Modules are made as they are needed.
PyObject* scope_at(std::string_view path) {
  if (path.empty()) return package;
  if (has_type(path)) {
    Type* type = find_type(path);
    python_type(type);
    return type->exception ? type->exception : as_object(type->python);
  }
  static auto& modules = *new std::unordered_map<std::string, PyObject*>;
  PyObject*& module = modules[std::string(path)];
  if (!module) module = support("_support.submodule", "(N)", decode(path)).release();
  return module;
}

std::pair<std::string_view, std::string_view> split_path(std::string_view path) {
  std::size_t dot = path.rfind('.');
  return dot == path.npos ? std::pair(std::string_view(), path) : std::pair(path.substr(0, dot), path.substr(dot + 1));
}

void set_member(PyObject* scope, PyObject* name, PyObject* value) {
  // Only a special name needs the type to update its slots, which is slow.
  bool is_ordinary = (PyUnicode_READ_CHAR(name, 0) != '_' || PyUnicode_READ_CHAR(name, 1) != '_') &&
                     PyObject_TypeCheck(scope, metaclass);
  checked(is_ordinary ? PyDict_SetItem(reinterpret_cast<PyTypeObject*>(scope)->tp_dict, name, value)
                      : PyObject_SetAttr(scope, name, value));
}

void add_methods(PyTypeObject* type, PyMethodDef* methods) {
  for (; methods->ml_name; ++methods) {
    checked(PyObject_SetAttrString(as_object(type), methods->ml_name, Ref(PyDescr_NewMethod(type, methods))));
  }
}

PyObject* copy_method(PyObject* self, PyObject*) {
  return guarded([&] {
    Object* object = find_object(self);
    if (!object || Py_TYPE(self) != object->type->python)
      raise(PyExc_TypeError, "%s needs its own __copy__", Py_TYPE(self)->tp_name);
    return copy_of(object);
  });
}

PyMethodDef copy_methods[] = {
    {"__copy__", copy_method, METH_NOARGS, "A copy, made by the C++ copy constructor."},
    {"__deepcopy__", copy_method, METH_O, "A copy, made by the C++ copy constructor."},
    {},
};

// The verb and name of an entry: all of its spec before the parameters.
std::string_view head_of(const Entry* entry) { return {entry->spec, std::strcspn(entry->spec, "(=")}; }

const Entry* end_of_run(const Entry* first) {
  const Entry* end = first + 1;
  while (end->spec && (end->spec[0] == '+' || head_of(end) == head_of(first))) ++end;
  return end;
}

Ref value_of(const Entry* entry, Type& type, PyObject* name) {
  std::string_view spec = entry->spec;
  std::string_view verb = cut(spec, " ");
  if (verb == "constant") {
    Ref getter(reinterpret_cast<PyObject*>(new_function(entry, entry + 1, &type, name)));
    return Ref(PyObject_CallNoArgs(getter));
  }
  cut(spec, "=");
  if (verb == "value") return Ref(parse_literal(spec));
  if (verb == "alias") return share(spec == "." ? package : scope_at(spec));
  Type* enumeration = find_type(cut(spec, " "));
  return Ref(enum_to_python(enumeration, PyLong_AsUnsignedLongLongMask(Ref(parse_literal(spec)))));
}

// Adds the member whose entries start at `entry`, and gives the entry after them.
const Entry* add_member(Type& type, PyObject* scope, const Entry* entry) {
  std::string_view rest = head_of(entry);
  std::string_view verb = cut(rest, " ");
  Ref name = intern(rest);
  const Entry* end = end_of_run(entry);
  if (verb == "constant" || verb == "value" || verb == "alias" || verb == "enumerator") {
    set_member(scope, name, value_of(entry, type, name));
    return entry + 1;
  }
  Function* function = new_function(entry, end, &type, name);
  if (verb == "get" || verb == "variable") {
    const Entry* setter_end = end->spec && starts_with(end->spec, "set ") ? end_of_run(end) : end;
    Function* setter = setter_end == end ? nullptr : new_function(end, setter_end, &type, name);
    Ref property(new_property(function, setter, verb == "variable"));
    PyModule_Check(scope) ? void(support("_support.add_variable", "(OOO)", scope, name.get(), property.get()))
                          : set_member(scope, name, property);
    return setter_end;
  }
  if (verb == "init") {
    bool for_subclass = rest == "subclass";
    (for_subclass ? type.subclass_constructors : type.constructors) = function;
    function->name = intern("__init__").release();
    set_member(scope, function->name, reinterpret_cast<PyObject*>(function));
  } else if (verb == "def" && PyType_Check(scope)) {
    set_member(scope, name, Ref(PyStaticMethod_New(reinterpret_cast<PyObject*>(function))));
  } else {
    set_member(scope, name, reinterpret_cast<PyObject*>(function));
  }
  return end;
}

void add_members(Type& type, PyObject* scope) {
  for (const Entry* entry = type.table + 1; entry->spec;) {
    bool is_data = entry->spec[0] == '@' || (type.kind == Kind::Enum && starts_with(entry->spec, "value "));
    entry = is_data ? entry + 1 : add_member(type, scope, entry);
  }
  if (PyType_Check(scope)) PyType_Modified(reinterpret_cast<PyTypeObject*>(scope));
}

void create_enum(Type& type) {
  Ref members(PyDict_New());
  for (const Entry* entry = type.table + 1; entry->spec; ++entry) {
    std::string_view spec = entry->spec;
    if (cut(spec, " ") != "value") continue;
    Ref name = intern(cut(spec, "="));
    checked(PyDict_SetItem(members, name, Ref(parse_literal(spec))));
  }
  auto [parent, name] = split_path(type.key);
  PyObject* scope = scope_at(parent);
  Ref made = support("_enums.enumeration", "(ONOi)", scope, decode(type.key), members.get(), type.is(kScoped));
  type.python = reinterpret_cast<PyTypeObject*>(made.release());
  if (type.cpp) register_enum(type);
  type.enumerators = std::make_unique<std::unordered_map<long long, PyObject*>>();
  add_members(type, as_object(type.python));
}

void add_defaults(Type& type) {
  static PyObject* lazy_doc = support("_support.LazyDoc", "()").release();
  static PyObject* doc_name = PyUnicode_InternFromString("__doc__");
  checked(PyDict_SetItem(type.python->tp_dict, doc_name, lazy_doc));
  if (type.can(opCopy) && type.kind == Kind::Class) {
    // They fill no slot, so they can go straight into the dictionary.
    for (PyMethodDef* method = copy_methods; method->ml_name; ++method) {
      checked(PyDict_SetItemString(type.python->tp_dict, method->ml_name, Ref(PyDescr_NewMethod(type.python, method))));
    }
  }
  if (type.is(kPointerApi) && type.bases.empty()) add_pointer_api(type);
  PyType_Modified(type.python);
}

void create_class(Type& type) {
  auto [parent, name] = split_path(type.key);
  bool is_hidden = type.is(kUnnamed | kException);
  if (type.is(kUnnamed)) parent = {}, name = type.key;
  PyObject* scope = scope_at(parent);
  if (type.python) return;
  register_class(type, is_hidden ? Ref(PyModule_NewObject(Ref(PyModule_GetNameObject(package)))).get() : scope,
                 std::string(name).c_str());
  add_defaults(type);
  if (is_container(type.kind)) {
    add_methods(type.python, view_methods(type));
    const char* protocol = type.kind == Kind::Mapping ? "mapping" : type.kind == Kind::Set ? "set" : "sequence";
    support("_views.complete", "(Osii)", type.python, protocol, type.can(opAppend), holds_pointers(type));
    if (type.is(kPointerApi) && type.kind != Kind::Mapping && type.kind != Kind::Set)
      support("_pointer.add_vector_methods", "(O)", type.python);
  }
  if (type.is(kException)) create_exception(type, scope, intern(name));
  if (type.kind != Kind::Class) add_members(type, as_object(type.python));
}

}  // namespace

void create_python_type(Type* type) { type->kind == Kind::Enum ? create_enum(*type) : create_class(*type); }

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
    create_function_types();
    create_property_types();
    index_tables(imports);
    if (module_flags & kPointerApi) add_pointer_class();
    for (Type* type : declared_types) {
      bool is_named = type->kind != Kind::Namespace && !type->is(kUnnamed);
      if (is_named || type->kind == Kind::Class) python_type(find_type(type->key));
    }
    for (Type* type : declared_types) {
      if (type->kind == Kind::Namespace) add_members(*type, scope_at(type->key == "." ? "" : type->key));
      if (type->kind != Kind::Class) continue;
      add_members(*type, as_object(type->python));
      use_fast_construction(*type);
    }
    for (Type* type : declared_types) {
      if (type->is(kException)) support("_exceptions.complete_exception", "(OO)", type->exception, type->python);
    }
    Py_RETURN_NONE;
  });
}

}  // namespace bwrt
