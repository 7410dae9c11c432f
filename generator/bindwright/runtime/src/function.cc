// The Python objects that stand for C++ functions, methods and variables.
#include "call.h"
// structmember.h needs Python.h first.
#include <structmember.h>

namespace bwrt {
namespace {

PyTypeObject *method_type, *function_type, *property_type, *static_property_type;

struct Property {
  PyObject_HEAD Function* getter;
  Function* setter;
};

Function* as_function(PyObject* python) { return reinterpret_cast<Function*>(python); }

bool starts_with(const char* spec, std::string_view word) { return !std::strncmp(spec, word.data(), word.size()); }

// The thunks of fields that need none of their own. Slot 0 brings the offset.
char* field_address(const Slot* slots) { return static_cast<char*>(slots[1].p) + slots[0].n; }

template <class Number>
Thunk number_field(bool is_setter) {
  using Wide = std::conditional_t<std::is_floating_point_v<Number>, double, long long>;
  if (is_setter) {
    return [](Slot* slots) {
      Wide wide;
      std::memcpy(&wide, &slots[2], sizeof wide);
      auto number = static_cast<Number>(wide);
      std::memcpy(field_address(slots), &number, sizeof number);
    };
  }
  return [](Slot* slots) {
    Number number;
    std::memcpy(&number, field_address(slots), sizeof number);
    auto wide = static_cast<Wide>(number);
    std::memcpy(static_cast<void*>(&slots[0]), &wide, sizeof wide);
  };
}

Thunk field_thunk(const Overload& access) {
  bool is_setter = access.params.size() == 2;
  const Type& type = *(is_setter ? access.params[1] : access.result).type;
  if (!is_number(type.kind)) return [](Slot* slots) { slots[0].p = field_address(slots); };
  if (type.kind == Kind::Float)
    return type.size == 4 ? number_field<float>(is_setter) : number_field<double>(is_setter);
  bool is_signed = type.is(kSigned);
  switch (type.size) {
    case 1:
      return is_signed ? number_field<std::int8_t>(is_setter) : number_field<std::uint8_t>(is_setter);
    case 2:
      return is_signed ? number_field<std::int16_t>(is_setter) : number_field<std::uint16_t>(is_setter);
    case 4:
      return is_signed ? number_field<std::int32_t>(is_setter) : number_field<std::uint32_t>(is_setter);
    default:
      return number_field<std::int64_t>(is_setter);
  }
}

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

// Names, docs and signatures are looked up in the package's data when someone asks.
PyObject* describe(PyObject* python, void* attribute) {
  return guarded([&] {
    bool is_property = Py_TYPE(python) == property_type || Py_TYPE(python) == static_property_type;
    Function* function = is_property ? reinterpret_cast<Property*>(python)->getter : as_function(python);
    std::string_view scope = function->scope->key;
    return support("describe", "(ss#O)", attribute, scope.data(), static_cast<Py_ssize_t>(scope.size()), function->name)
        .release();
  });
}

PyObject* function_repr(PyObject* function) {
  return guarded([&] {
    return PyUnicode_FromFormat("<C++ function %U>", Ref(PyObject_GetAttrString(function, "__qualname__")).get());
  });
}

PyObject* function_reduce(PyObject* function, PyObject*) { return PyObject_GetAttrString(function, "__qualname__"); }

PyObject* get_property(PyObject* python, PyObject* instance, PyObject*) {
  if (!instance || instance == Py_None) return Py_NewRef(python);
  Function* getter = reinterpret_cast<Property*>(python)->getter;
  return getter->vectorcall(reinterpret_cast<PyObject*>(getter), &instance, 1, nullptr);
}

PyObject* get_static_property(PyObject* python, PyObject*, PyObject*) {
  return call_function(reinterpret_cast<PyObject*>(reinterpret_cast<Property*>(python)->getter), nullptr, 0, nullptr);
}

// Assigning to a field destroys what it held, so its wrappers go first. The new value is copied
// before that, in case it is one of them.
Ref clear_field(Function* getter, Function* setter, PyObject* instance, PyObject* value) {
  const Overload& read = *getter->overloads;
  if (!setter->overloads) parse_entries(setter);
  // A value that will be refused must leave the field as it is.
  Frame trial;
  trial.pass = Pass::Implicit;
  trial.rehearsal = true;
  if (Slot unused; !load(setter->overloads->params.back(), value, unused, trial)) return share(value);
  Object* object = instance ? find_object(instance, getter->scope) : nullptr;
  if (instance && (!object || object->read_only)) return share(value);
  Slot slots[2] = {{}, slot_of(object ? upcast(object->type, usable(object), getter->scope) : nullptr)};
  slots[0].n = read.given;
  read.thunk(slots);
  Ref detached = holds_pointers(*read.result.type) ? share(value) : support("detached", "(O)", value);
  invalidate_contents(read.result, slots[0]);
  return detached;
}

int set_property(PyObject* python, PyObject* instance, PyObject* value) {
  auto* property = reinterpret_cast<Property*>(python);
  Function* getter = property->getter;
  if (Py_TYPE(python) == static_property_type) instance = nullptr;
  return guarded<int>(
      [&] {
        if (!getter->overloads) parse_entries(getter);
        const Use& field = getter->overloads->result;
        if (value && !property->setter && field.type->is(kFixed) && !field.is(kConst)) {
          support("refill", "(NO)", checked(Py_TYPE(python)->tp_descr_get(python, instance, nullptr)), value);
          return 0;
        }
        if (!value || !property->setter) {
          raise(PyExc_AttributeError, "'%U' cannot be %s", getter->name, value ? "assigned" : "deleted");
        }
        bool holds_objects =
            getter->overloads->is(kField) && field.kind > Kind::Text && field.is(kRef) && !field.type->is(kTrivial);
        Ref assigned = holds_objects ? clear_field(getter, property->setter, instance, value) : share(value);
        PyObject* args[] = {instance, assigned};
        Ref none(
            call_function(reinterpret_cast<PyObject*>(property->setter), args + !instance, 2 - !instance, nullptr));
        return 0;
      },
      -1);
}

// Whether reading it is safe even if C++ left it uninitialised.
PyObject* is_plain_field(PyObject* python, void*) {
  return guarded([&] {
    Function* getter = Py_TYPE(python) == property_type ? reinterpret_cast<Property*>(python)->getter : nullptr;
    if (getter && !getter->overloads) parse_entries(getter);
    Kind kind = getter && getter->overloads->is(kField) ? getter->overloads->result.kind : Kind::Void;
    return PyBool_FromLong(is_number(kind) || kind == Kind::Enum || kind == Kind::String);
  });
}

PyGetSetDef descriptions[] = {
    {"__is_plain__", is_plain_field, nullptr, nullptr, nullptr},
    {"__doc__", describe, nullptr, nullptr, const_cast<char*>("doc")},
    {"__name__", describe, nullptr, nullptr, const_cast<char*>("name")},
    {"__qualname__", describe, nullptr, nullptr, const_cast<char*>("qualname")},
    {"__module__", describe, nullptr, nullptr, const_cast<char*>("module")},
    {"__signature__", describe, nullptr, nullptr, const_cast<char*>("signature")},
    {"__overloads__", describe, nullptr, nullptr, const_cast<char*>("overloads")},
    {},
};

template <class Pointer>
PyType_Slot slot(int id, Pointer pointer) {
  return {id, reinterpret_cast<void*>(pointer)};
}

PyTypeObject* make_type(const char* name, int size, unsigned long flags, PyType_Slot* slots) {
  flags |= Py_TPFLAGS_DEFAULT | Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION;
  PyType_Spec spec = {name, size, 0, static_cast<unsigned>(flags), slots};
  return reinterpret_cast<PyTypeObject*>(checked(PyType_FromSpec(&spec)));
}

PyTypeObject* make_callable_type(const char* name, descrgetfunc bind, unsigned long flags) {
  static PyMemberDef members[] = {
      {"__vectorcalloffset__", T_PYSSIZET, offsetof(Function, vectorcall), READONLY, nullptr}, {}};
  static PyMethodDef methods[] = {{"__reduce__", function_reduce, METH_NOARGS, nullptr}, {}};
  PyType_Slot slots[] = {slot(Py_tp_call, PyVectorcall_Call),
                         slot(Py_tp_descr_get, bind),
                         slot(Py_tp_repr, function_repr),
                         slot(Py_tp_getset, descriptions),
                         slot(Py_tp_members, members),
                         slot(Py_tp_methods, methods),
                         {}};
  return make_type(name, sizeof(Function), flags | Py_TPFLAGS_HAVE_VECTORCALL, slots);
}

PyTypeObject* make_property_type(const char* name, descrgetfunc get) {
  PyType_Slot slots[] = {
      slot(Py_tp_descr_get, get), slot(Py_tp_descr_set, set_property), slot(Py_tp_getset, descriptions), {}};
  return make_type(name, sizeof(Property), 0, slots);
}

}  // namespace

void create_function_types() {
  method_type = make_callable_type("bindwright.method", bind_method, Py_TPFLAGS_METHOD_DESCRIPTOR);
  function_type = make_callable_type("bindwright.function", bind_nothing, 0);
  property_type = make_property_type("bindwright.property", get_property);
  static_property_type = make_property_type("bindwright.static_property", get_static_property);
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

PyObject* new_property(Function* getter, Function* setter, bool is_static) {
  Property* property = PyObject_New(Property, is_static ? static_property_type : property_type);
  checked(reinterpret_cast<PyObject*>(property));
  property->getter = getter;
  property->setter = setter;
  return reinterpret_cast<PyObject*>(property);
}

// By name, because the metaclass that asks is shared with other modules and their own types.
bool is_static_property(PyObject* python) {
  return !std::strcmp(Py_TYPE(python)->tp_name, "bindwright.static_property");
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
