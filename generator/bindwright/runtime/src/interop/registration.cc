#include "interop/registration.h"

#include <pybind11/pybind11.h>

#include <cstddef>

#include "interop/foreign_modules.h"
#include "interop/instance_slots.h"
#include "interop/metaclass.h"
#include "lifetimes/cycles.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "objects/pybind11_internals.h"
#include "python/errors.h"
#include "python/reference.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// pybind11 would allocate a value for an empty wrapper that a hand-written module is given.
void* refuse_uninitialised(std::size_t) { throw py::value_error("the object was never initialised"); }

// Gives access to the protected function behind pybind11::class_.
struct Registrar : detail::generic_type {
  explicit Registrar(const detail::type_record& record) { initialize(record); }
};

void set_slots(PyTypeObject& python, const Type& type, PyBufferProcs* buffer) {
  python.tp_flags |= Py_TPFLAGS_HAVE_GC;
  python.tp_new = instance_new;
  python.tp_is_gc = instance_is_gc;
  python.tp_dealloc = instance_dealloc;
  python.tp_traverse = instance_traverse;
  python.tp_clear = instance_clear;
  python.tp_free = PyObject_GC_Del;
  if (type.reaches_python || type.can(Operation::Share)) python.tp_finalize = before_collection;
  if (type.bases.empty()) python.tp_repr = instance_repr;
  if (buffer) python.tp_as_buffer = buffer;
}

void describe_instances(detail::type_record& record, const Type& type) {
  record.type = type.cpp;
  record.type_size = type.size;
  record.type_align = alignof(std::max_align_t);
  // The holder is made out to be the rest of the Object and its Links, so that pybind11 leaves space for those.
  record.holder_size = sizeof(Object) - sizeof(Object::value) + sizeof(Links);
  record.holder_enum_v = detail::holder_enum_t::smart_holder;
  record.operator_new = refuse_uninitialised;
  record.init_instance = init_instance;
  record.dealloc = dealloc_part;
  record.get_trampoline_self_life_support = before_foreign_move;
}

// To pybind11, multiple inheritance means that a base may have another address than the object.
void describe_bases(detail::type_record& record, const Type& type) {
  for (const Base& base : type.bases) {
    record.bases.append(as_python(python_type(base.type)));
    registration_of(base.type)->implicit_casts.emplace_back(type.cpp, base.upcast);
    record.multiple_inheritance |= base.is_virtual;
  }
  record.multiple_inheritance |= type.has_offset_bases;
}

}  // namespace

void register_class(Type& type, PyObject* scope, const char* name, PyBufferProcs* buffer) {
  detail::type_record record;
  record.scope = scope;
  record.name = name;
  record.metaclass = as_python(metaclass);
  // An unrelated library may already have registered a class of the same name.
  record.module_local =
      type.is(TypeFlag::Private) || type.kind != TableKind::Class || detail::get_global_type_info(*type.cpp);
  record.custom_type_setup_callback = [&](PyHeapTypeObject* heap) { set_slots(heap->ht_type, type, buffer); };
  describe_instances(record, type);
  describe_bases(record, type);
  PyObject* python = Registrar(record).release().ptr();
  type.python = reinterpret_cast<PyTypeObject*>(python);
  detail::type_info* info = detail::get_type_info(type.python);
  info->get_buffer_data = &type;  // for type_of()
  info->get_memory_guarded_delete = before_foreign_sharing;
  type.registration = info;
  if (type.bases.empty()) {
    guard_class_attribute(type.python);
    add_conduit(type.python);
  }
  set_type_of_class(python, &type);
  // With this attribute, other modules would accept a local class as their own class of the same name.
  if (record.module_local) checked(PyObject_DelAttrString(python, PYBIND11_MODULE_LOCAL_ID));
}

}  // namespace bwrt
