#include "members/properties.h"

#include <bindwright/table.h>

#include "calls/fast_path.h"
#include "interop/metaclass.h"
#include "members/assignment.h"
#include "members/function_objects.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/native_types.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/kinds.h"
#include "tables/overload.h"
#include "tables/type.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

PyTypeObject *property_type, *static_property_type;

struct Property {
  PyObject head;
  Function* getter;
  Function* setter;
};

Property* as_property(PyObject* python) { return reinterpret_cast<Property*>(python); }

PyObject* get_property(PyObject* python, PyObject* instance, PyObject*) {
  if (!instance || instance == Py_None) return Py_NewRef(python);
  Function* getter = as_property(python)->getter;
  return getter->vectorcall(as_python(getter), &instance, 1, nullptr);
}

PyObject* get_static_property(PyObject* python, PyObject*, PyObject*) {
  Function* getter = as_property(python)->getter;
  return getter->vectorcall(as_python(getter), nullptr, 0, nullptr);
}

// `instance` is null for a static variable, and `value` for `del`.
void assign(PyObject* python, PyObject* instance, PyObject* value) {
  const Property& property = *as_property(python);
  if (!value) raise(PyExc_AttributeError, "'%U' cannot be deleted", property.getter->name);
  ensure_parsed(property.getter);
  const Overload& read = *property.getter->overloads;
  const Use& field = read.result;
  bool is_writable_array = field.type->is(TypeFlag::Fixed) && !field.is(UseFlag::Const);
  if (!property.setter && !is_writable_array)
    raise(PyExc_AttributeError, "'%U' cannot be assigned", property.getter->name);
  if (holds_objects(read)) return assign_objects(property.getter, property.setter, instance, value);
  if (!property.setter) {
    support("_values.refill", "(NO)", Py_TYPE(python)->tp_descr_get(python, instance, nullptr), value);
    return;
  }
  PyObject* args[] = {instance, value};
  PyObject* setter = as_python(property.setter);
  Ref none(instance ? call_function(setter, args, 2, nullptr) : call_function(setter, args + 1, 1, nullptr));
}

int set_property(PyObject* python, PyObject* instance, PyObject* value) {
  bool is_static = Py_TYPE(python) == static_property_type;
  return guarded_status([&] { assign(python, is_static ? nullptr : instance, value); });
}

// Whether reading it is safe even if C++ left it uninitialised.
PyObject* is_plain_field(PyObject* python, void*) {
  return guarded([&] {
    if (Py_TYPE(python) != property_type) return Py_NewRef(Py_False);
    Function* getter = as_property(python)->getter;
    ensure_parsed(getter);
    TableKind kind = getter->overloads->result.kind;
    bool is_plain = is_number(kind) || kind == TableKind::Enum || kind == TableKind::String;
    return PyBool_FromLong(getter->overloads->is(CallFlag::Field) && is_plain);
  });
}

PyObject* describe_getter(PyObject* python, void* attribute) {
  return describe(as_python(as_property(python)->getter), attribute);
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
  static_property_type = make_property_type(kStaticPropertyTypeName, get_static_property);
}

PyObject* new_property(Function* getter, Function* setter, bool is_static) {
  Property* property = PyObject_New(Property, is_static ? static_property_type : property_type);
  checked(as_python(property));
  property->getter = getter;
  property->setter = setter;
  return as_python(property);
}

}  // namespace bwrt
