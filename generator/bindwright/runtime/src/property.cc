// The Python descriptors that stand for C++ fields and variables.
#include "call.h"

namespace bwrt {
namespace {

PyTypeObject *property_type, *static_property_type;

struct Property {
  PyObject_HEAD Function* getter;
  Function* setter;
};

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
  Ref detached = holds_pointers(*read.result.type) ? share(value) : support("_values.detached", "(O)", value);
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
          support("_values.refill", "(NO)", checked(Py_TYPE(python)->tp_descr_get(python, instance, nullptr)), value);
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

PyObject* describe_getter(PyObject* python, void* attribute) {
  return describe(reinterpret_cast<PyObject*>(reinterpret_cast<Property*>(python)->getter), attribute);
}

PyTypeObject* make_property_type(const char* name, descrgetfunc get) {
  static PyGetSetDef attributes[] = {{"__is_plain__", is_plain_field, nullptr, nullptr, nullptr},
                                     {"__doc__", describe_getter, nullptr, nullptr, const_cast<char*>("doc")},
                                     {"__name__", describe_getter, nullptr, nullptr, nullptr},
                                     {"__module__", describe_getter, nullptr, nullptr, const_cast<char*>("module")},
                                     {}};
  PyType_Slot slots[] = {python_slot(Py_tp_descr_get, get),
                         python_slot(Py_tp_descr_set, set_property),
                         python_slot(Py_tp_getset, attributes),
                         {}};
  return make_type(name, sizeof(Property), 0, slots);
}

}  // namespace

void create_property_types() {
  property_type = make_property_type("bindwright.property", get_property);
  static_property_type = make_property_type("bindwright.static_property", get_static_property);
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

}  // namespace bwrt
