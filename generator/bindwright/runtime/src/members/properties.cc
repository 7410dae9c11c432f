#include "members/properties.h"

#include <bindwright/table.h>

#include "calls/fast_path.h"
#include "conversion/frame.h"
#include "conversion/load.h"
#include "interop/metaclass.h"
#include "lifetimes/invalidation.h"
#include "members/function_objects.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/errors.h"
#include "python/exceptions.h"
#include "python/native_types.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/kinds.h"
#include "tables/overload.h"
#include "tables/slots.h"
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

bool setter_accepts(Function* setter, PyObject* value) {
  ensure_parsed(setter);
  Frame frame;
  frame.pass = Pass::Implicit;
  frame.is_dry_run = true;
  Slot unused;
  return load(setter->overloads->params.back(), value, unused, frame);
}

// Assigning to a field destroys what it held, so its wrappers go first. The new value is copied before that, in case
// it is one of them. Returns the value to assign.
Ref invalidate_field(const Property& property, PyObject* instance, PyObject* value) {
  // An assignment that will be refused must leave the field as it is.
  if (!setter_accepts(property.setter, value)) return share(value);
  Type* scope = property.getter->scope;
  Object* object = instance ? find_object(instance, scope) : nullptr;
  if (instance && (!object || object->read_only)) return share(value);
  const Overload& read = *property.getter->overloads;
  Slot slots[2] = {{}, slot_of(object ? upcast(object->type, usable(object), scope) : nullptr)};
  slots[0].n = read.count_or_offset;
  read.thunk(slots);
  Ref detached = holds_pointers(*read.result.type) ? share(value) : support("_values.detached", "(O)", value);
  invalidate_contents(read.result, slots[0]);
  return detached;
}

// `instance` is null for a static variable, and `value` for `del`.
void assign(PyObject* python, PyObject* instance, PyObject* value) {
  const Property& property = *as_property(python);
  if (!value) raise(PyExc_AttributeError, "'%U' cannot be deleted", property.getter->name);
  ensure_parsed(property.getter);
  const Overload& read = *property.getter->overloads;
  const Use& field = read.result;
  if (!property.setter) {
    // C++ cannot assign an array, but its elements can be assigned through its view.
    bool is_writable_array = field.type->is(TypeFlag::Fixed) && !field.is(UseFlag::Const);
    if (!is_writable_array) raise(PyExc_AttributeError, "'%U' cannot be assigned", property.getter->name);
    Ref view(Py_TYPE(python)->tp_descr_get(python, instance, nullptr));
    support("_values.refill", "(OO)", view.get(), value);
    return;
  }
  bool holds_objects = read.is(CallFlag::Field) && can_have_wrappers(field.kind) && field.is(UseFlag::Ref) &&
                       !field.type->is(TypeFlag::Trivial);
  Ref assigned = holds_objects ? invalidate_field(property, instance, value) : share(value);
  PyObject* args[] = {instance, assigned};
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
