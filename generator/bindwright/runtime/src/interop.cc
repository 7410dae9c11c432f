// Makes classes and instances that pybind11 accepts as its own.
// This is the only source file that uses pybind11::detail; pybind11 is pinned for its sake.
#include <pybind11/pybind11.h>

#include "call.h"

namespace py = pybind11;
namespace detail = pybind11::detail;

namespace bwrt {

PyTypeObject* metaclass = nullptr;

namespace {

using Holder = py::smart_holder;
using Instance = detail::instance;

static_assert(sizeof(Holder) == sizeof(Object::holder));
static_assert(offsetof(InstanceHead, object) == offsetof(Instance, simple_value_holder) + 2 * sizeof(void*));
static_assert(sizeof(detail::nonsimple_values_and_holders) == sizeof(InstanceHead::layout));

constexpr std::uint8_t kHeld = Instance::status_holder_constructed;
constexpr std::uint8_t kRegistered = Instance::status_instance_registered;

// What pybind11 would allocate for an instance with one C++ base.
struct Layout {
  Object object;
  void* status;
};

detail::internals* internals = nullptr;

// Wrappers and registry nodes come and go in pairs, so a few spare ones save most allocations.
constexpr int kSpares = 32;
Instance* spare_instances[kSpares];
int spare_instance_count = 0;
auto* spare_nodes = new detail::instance_map::node_type[kSpares];
int spare_node_count = 0;

Instance* instance_of(const Object* object) { return reinterpret_cast<Instance*>(object->self); }
Holder& holder_of(Object* object) { return *reinterpret_cast<Holder*>(object->holder); }
detail::type_info* registration_of(const Type* type) { return static_cast<detail::type_info*>(type->registration); }

// Our classes use no pybind11 buffer, which leaves its data pointer free to lead back to the Type.
Type* type_of(const detail::type_info* info) {
  auto* type = info->get_buffer ? nullptr : static_cast<Type*>(info->get_buffer_data);
  return type && type->layout_version == Type::kLayoutVersion ? type : nullptr;
}

Object* object_in(const detail::value_and_holder& part) {
  Type* type = type_of(part.type);
  if (!type) return nullptr;
  auto* object = reinterpret_cast<Object*>(part.vh);
  object->self = reinterpret_cast<PyObject*>(part.inst);
  object->type = type;
  return object;
}

template <class Visit>
void for_each_object(PyObject* self, Visit visit) {
  if (Object* object = sole_object(self)) {
    visit(object);
    return;
  }
  for (auto& part : detail::values_and_holders(self)) {
    if (Object* object = object_in(part)) visit(object);
  }
}

BW_INLINE std::uint8_t& status_of(Object* object) {
  Instance* instance = instance_of(object);
  if (BW_LIKELY(sole_object(object->self))) return instance->nonsimple.status[0];
  return instance->nonsimple.status[instance->get_value_and_holder(registration_of(object->type)).index];
}

// Calls `visit` with each other address at which the object has a base. It reads no memory of the
// object, because a borrowed one may be gone already.
template <class Visit>
void for_each_offset_base(Object* object, Visit visit) {
  if (BW_LIKELY(registration_of(object->type)->simple_ancestors)) return;
  for (const Ancestor& ancestor : object->type->ancestors) {
    if (ancestor.offset) visit(static_cast<char*>(object->value) + ancestor.offset);
  }
}

void enter_registry(Object* object) {
  for_each_offset_base(object, [&](void* base) { detail::register_instance_impl(base, instance_of(object)); });
  if (!spare_node_count) {
    detail::register_instance_impl(object->value, instance_of(object));
    return;
  }
  auto& node = spare_nodes[--spare_node_count];
  node.key() = object->value;
  node.mapped() = instance_of(object);
  internals->registered_instances.insert(std::move(node));
}

BW_INLINE void leave_registry(Object* object) {
  auto& registry = internals->registered_instances;
  auto found = registry.find(object->value);
  if (found != registry.end() && found->second == instance_of(object) && spare_node_count < kSpares) {
    spare_nodes[spare_node_count++] = registry.extract(found);
  } else {
    detail::deregister_instance_impl(object->value, instance_of(object));
  }
  for_each_offset_base(object, [&](void* base) { detail::deregister_instance_impl(base, instance_of(object)); });
}

BW_INLINE Holder& start_holding(Object* object, void* value, Ownership ownership) {
  std::uint8_t& status = status_of(object);
  if (status & kHeld) holder_of(object).~Holder();
  Holder& holder = *new (object->holder) Holder;
  holder.is_populated = true;
  object->value = value;
  object->ownership = ownership;
  object->fate = Fate::Alive;
  instance_of(object)->owned = ownership != Ownership::Borrowed;
  enter_registry(object);
  status = kHeld | kRegistered;
  return holder;
}

void mark_if_sole(Object* object) {
  if (detail::all_type_info(Py_TYPE(object->self)).size() == 1) {
    reinterpret_cast<InstanceHead*>(object->self)->object = object;
  }
}

// pybind11 calls this when a hand-written module returns one of our types.
void init_instance(Instance* instance, const void* existing) {
  Object* object = object_in(*detail::values_and_holders(instance).begin());
  mark_if_sole(object);
  if (existing) {
    auto& given = *static_cast<Holder*>(const_cast<void*>(existing));
    bool is_unique = given.vptr_is_using_std_default_delete;
    Holder& holder = start_holding(object, object->value, is_unique ? Ownership::Owned : Ownership::Shared);
    holder.~Holder();
    new (&holder) Holder(std::move(given));
  } else if (instance->owned) {
    adopt(object, object->value);
  } else {
    hold_borrowed(object, object->value);
  }
}

void dealloc_part(detail::value_and_holder& part) {
  finalize(object_in(part));
  if (part.holder_constructed()) part.holder<Holder>().~Holder();
  part.set_holder_constructed(false);
}

// pybind11 asks for this just before a hand-written module takes an object as a unique_ptr.
py::trampoline_self_life_support* before_foreign_move(void* value) {
  Object* found[8];
  std::size_t count = std::min<std::size_t>(wrappers_at(value, found, 8), 8);
  for (std::size_t index = 0; index < count; ++index) {
    if (found[index]->ownership != Ownership::Owned) continue;
    Overrider* overrider = found[index]->overrider();
    expire_lent(found[index]);
    if (!overrider) continue;
    if (!overrider->bw_life_support) overrider->bw_life_support = new py::trampoline_self_life_support;
    return static_cast<py::trampoline_self_life_support*>(overrider->bw_life_support);
  }
  return nullptr;
}

void* refuse_uninitialised(std::size_t) { throw py::value_error("the object was never initialised"); }

void instance_dealloc(PyObject* self) {
  auto* instance = reinterpret_cast<Instance*>(self);
  PyTypeObject* type = Py_TYPE(self);
  PyObject_GC_UnTrack(self);
  if (instance->weakrefs) PyObject_ClearWeakRefs(self);
  Object* object = sole_object(self);
  if (!object || type != object->type->python || instance->has_patients) {
    for_each_object(self, finalize);
    detail::pybind11_object_dealloc(self);
    return;
  }
  if (object->extra) {
    // Kept objects can form a chain of any length.
    Py_TRASHCAN_BEGIN(self, instance_dealloc) finalize(object);
    detail::pybind11_object_dealloc(self);
    Py_TRASHCAN_END return;
  }
  if (object->ownership == Ownership::Borrowed && object->value) {
    // Its holder owns nothing, so there is nothing to destroy.
    leave_registry(object);
    if (object->owner) leave_owner(object);
  } else {
    finalize(object);
  }
  if (spare_instance_count < kSpares && !PyObject_GC_IsFinalized(self)) {
    spare_instances[spare_instance_count++] = instance;
  } else {
    PyMem_Free(object);
    PyObject_GC_Del(self);
  }
  Py_DECREF(type);
}

PyObject* instance_repr(PyObject* self) {
  return guarded([&] {
    Object* object = find_object(self);
    return support("represent", "(ONi)", self, checked(PyBaseObject_Type.tp_repr(self)), !object || object->value)
        .release();
  });
}

bool has_layout(PyObject* self) {
  auto* instance = reinterpret_cast<Instance*>(self);
  return !instance->simple_layout && instance->nonsimple.status;
}

int instance_traverse(PyObject* self, visitproc visit, void* arg) {
  Py_VISIT(Py_TYPE(self));
  int result = 0;
  if (has_layout(self)) {
    for_each_object(self, [&](Object* object) { result = result ? result : traverse_kept(object, visit, arg); });
  }
  return result;
}

int instance_clear(PyObject* self) {
  if (has_layout(self)) for_each_object(self, break_cycle);
  return 0;
}

// pybind11 would assign over a static variable's descriptor instead of through it.
int class_setattr(PyObject* type, PyObject* name, PyObject* value) {
  PyObject* current = _PyType_Lookup(reinterpret_cast<PyTypeObject*>(type), name);
  if (value && current && is_static_property(current) && !is_static_property(value)) {
    return Py_TYPE(current)->tp_descr_set(current, type, value);
  }
  // The shortcut past __new__ and __init__ is right only while they are ours.
  if (current && PyUnicode_Check(name) &&
      (!PyUnicode_CompareWithASCIIString(name, "__init__") || !PyUnicode_CompareWithASCIIString(name, "__new__"))) {
    reinterpret_cast<PyTypeObject*>(type)->tp_vectorcall = nullptr;
  }
  return internals->default_metaclass->tp_setattro(type, name, value);
}

// A metaclass's own __doc__ would hide type's descriptor, through which help() reads a lazy doc.
PyObject* doc_descriptor() {
  static PyObject* name = PyUnicode_InternFromString("__doc__");
  return _PyType_Lookup(&PyType_Type, name);
}

PyObject* get_class_doc(PyObject* type, void*) {
  return Py_TYPE(doc_descriptor())->tp_descr_get(doc_descriptor(), type, nullptr);
}

int set_class_doc(PyObject* type, PyObject* doc, void*) {
  return Py_TYPE(doc_descriptor())->tp_descr_set(doc_descriptor(), type, doc);
}

// A class of ours is followed by a pointer to its Type.
Type*& type_slot(PyObject* python) {
  return *reinterpret_cast<Type**>(reinterpret_cast<char*>(python) + sizeof(PyHeapTypeObject));
}

PyObject* class_vectorcall(PyObject* python, PyObject* const* args, std::size_t count, PyObject* names) {
  return construct(type_slot(python), args, PyVectorcall_NARGS(count), names);
}

// tp_vectorcall is ignored under pybind11's metaclass, so ours derives from it and sets the flag.
// All generated modules share one, so that a Python class can derive from classes of several.
void find_metaclass() {
  internals = &detail::get_internals();
  void*& shared = internals->shared_data["bindwright.metaclass." + std::to_string(Type::kLayoutVersion)];
  if (!shared) {
    static PyGetSetDef attributes[] = {{"__doc__", get_class_doc, set_class_doc, nullptr, nullptr}, {}};
    PyType_Slot slots[] = {{Py_tp_setattro, reinterpret_cast<void*>(class_setattr)}, {Py_tp_getset, attributes}, {}};
    PyType_Spec spec = {"bindwright.type", sizeof(PyHeapTypeObject) + sizeof(Type*), 0,
                        Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
    auto* base = reinterpret_cast<PyObject*>(internals->default_metaclass);
    auto* made = reinterpret_cast<PyTypeObject*>(checked(PyType_FromSpecWithBases(&spec, base)));
    made->tp_vectorcall_offset = offsetof(PyTypeObject, tp_vectorcall);
    made->tp_flags |= Py_TPFLAGS_HAVE_VECTORCALL;
    shared = made;
  }
  metaclass = static_cast<PyTypeObject*>(shared);
}

struct Registrar : detail::generic_type {
  explicit Registrar(const detail::type_record& record) { initialize(record); }
};

}  // namespace

void register_class(Type& type, PyObject* scope, const char* name) {
  detail::type_record record;
  record.scope = scope;
  record.name = name;
  record.type = type.cpp;
  record.type_size = type.size;
  record.type_align = alignof(std::max_align_t);
  record.holder_size = sizeof(Object) - sizeof(void*);
  record.holder_enum_v = detail::holder_enum_t::smart_holder;
  record.operator_new = refuse_uninitialised;
  record.init_instance = init_instance;
  record.dealloc = dealloc_part;
  record.get_trampoline_self_life_support = before_foreign_move;
  record.metaclass = reinterpret_cast<PyObject*>(metaclass);
  // An unrelated library may already have registered a class of the same name.
  record.module_local = type.is(kPrivate) || type.kind != Kind::Class || detail::get_global_type_info(*type.cpp);
  bool has_buffer = type.kind != Kind::Class && type.can(opData);
  record.custom_type_setup_callback = [has_buffer, is_root = type.bases.empty()](PyHeapTypeObject* heap) {
    PyTypeObject& python = heap->ht_type;
    python.tp_flags |= Py_TPFLAGS_HAVE_GC;
    python.tp_new = new_instance;
    python.tp_dealloc = instance_dealloc;
    python.tp_traverse = instance_traverse;
    python.tp_clear = instance_clear;
    python.tp_free = PyObject_GC_Del;
    if (is_root) python.tp_repr = instance_repr;
    if (has_buffer) python.tp_as_buffer = &sequence_buffer;
  };
  for (const Base& base : type.bases) {
    record.bases.append(reinterpret_cast<PyObject*>(python_type(base.type)));
    registration_of(base.type)->implicit_casts.emplace_back(type.cpp, base.upcast);
    record.multiple_inheritance |= base.is_virtual;
  }
  for (const Ancestor& ancestor : type.ancestors) record.multiple_inheritance |= ancestor.offset != 0;
  PyObject* python = Registrar(record).release().ptr();
  type.python = reinterpret_cast<PyTypeObject*>(python);
  detail::type_info* info = detail::get_type_info(type.python);
  info->get_buffer_data = &type;
  type.registration = info;
  type_slot(python) = &type;
  if (record.module_local) checked(PyObject_DelAttrString(python, PYBIND11_MODULE_LOCAL_ID));
}

PyObject* new_instance(PyTypeObject* type, PyObject*, PyObject*) {
  return guarded([&] {
    PyObject* self = detail::make_new_instance(type);
    for_each_object(self, mark_if_sole);
    return self;
  });
}

void use_fast_construction(Type& type) { type.python->tp_vectorcall = class_vectorcall; }

Type* type_of_class(PyObject* python) { return PyObject_TypeCheck(python, metaclass) ? type_slot(python) : nullptr; }

Object* new_wrapper(Type* type) {
  PyTypeObject* python = BW_LIKELY(type->python) ? type->python : python_type(type);
  Instance* instance;
  Layout* layout;
  if (spare_instance_count) {
    instance = spare_instances[--spare_instance_count];
    layout = reinterpret_cast<Layout*>(instance->nonsimple.values_and_holders);
    PyObject_Init(reinterpret_cast<PyObject*>(instance), python);
  } else {
    if (!(layout = static_cast<Layout*>(PyMem_Malloc(sizeof(Layout))))) throw std::bad_alloc();
    instance = reinterpret_cast<Instance*>(checked(reinterpret_cast<PyObject*>(PyObject_GC_New(Instance, python))));
    std::memset(instance->simple_value_holder, 0, sizeof(Instance) - sizeof(PyObject));
    instance->nonsimple.values_and_holders = reinterpret_cast<void**>(layout);
    instance->nonsimple.status = reinterpret_cast<std::uint8_t*>(&layout->status);
  }
  Object* object = &layout->object;
  layout->status = nullptr;
  object->value = nullptr;
  object->self = reinterpret_cast<PyObject*>(instance);
  object->type = type;
  std::memset(&object->owner, 0, sizeof(Object) - offsetof(Object, owner));
  return reinterpret_cast<InstanceHead*>(instance)->object = object;
}

Object* find_object(PyObject* instance, const Type* type) {
  if (!PyObject_TypeCheck(reinterpret_cast<PyObject*>(Py_TYPE(instance)), metaclass)) return nullptr;
  Object* found = nullptr;
  for_each_object(instance, [&](Object* object) {
    if (!found && (!type || (type->python && is_subtype(object->type, type)))) found = object;
  });
  return found;
}

void* foreign_pointer(PyObject* instance, Type* type) {
  detail::type_caster_generic caster(registration_of(type));
  return caster.load(instance, false) ? caster.value : nullptr;
}

void keep_in_foreign(PyObject* instance, PyObject* kept) { detail::add_patient(instance, kept); }

void hold_borrowed(Object* object, void* value) {
  Holder& holder = start_holding(object, value, Ownership::Borrowed);
  holder.vptr = std::shared_ptr<void>(std::shared_ptr<void>(), value);
  holder.vptr_is_using_noop_deleter = true;
}

void hold_owned(Object* object, void* value, void* payload, Deleter deleter) {
  std::shared_ptr<void> owner(payload, py::memory::guarded_delete(deleter, true));
  Holder& holder = start_holding(object, value, Ownership::Owned);
  holder.vptr = payload == value ? std::move(owner) : std::shared_ptr<void>(owner, value);
  holder.vptr_is_using_std_default_delete = deleter == object->type->destroy && !object->type->is(kCustomDeleter);
}

void hold_shared(Object* object, void* value, const std::shared_ptr<void>& owner) {
  Holder& holder = start_holding(object, value, Ownership::Shared);
  holder.vptr = std::shared_ptr<void>(owner, value);
  holder.vptr_is_external_shared_ptr = true;
}

const std::shared_ptr<void>& held(Object* object) { return holder_of(object).vptr; }

bool can_hand_over(Object* object) {
  const Holder& holder = holder_of(object);
  return object->ownership == Ownership::Owned && !object->shares && !holder.is_disowned &&
         holder.vptr.use_count() == 1;
}

void set_deleting(Object* object, bool deleting) {
  holder_of(object).reset_vptr_deleter_armed_flag(py::memory::get_guarded_delete, deleting);
  holder_of(object).is_disowned = !deleting;
}

std::shared_ptr<void> let_go(Object* object, Fate fate) {
  if (object->fate != Fate::Alive) return nullptr;
  object->fate = fate;
  if (object->value) leave_registry(object);
  object->value = nullptr;
  status_of(object) = kHeld;
  return std::move(holder_of(object).vptr);
}

void drop_life_support(void* life_support) { delete static_cast<py::trampoline_self_life_support*>(life_support); }

std::size_t wrappers_at(const void* address, Object** found, std::size_t capacity) {
  std::size_t count = 0;
  auto& registry = internals->registered_instances;
  for (auto at = registry.find(address); at != registry.end() && at->first == address; ++at) {
    Object* object = find_object(reinterpret_cast<PyObject*>(at->second));
    if (object && count++ < capacity) found[count - 1] = object;
  }
  return count;
}

bool restore_pybind11_error(std::exception& error) {
  if (auto* raised = dynamic_cast<py::error_already_set*>(&error)) {
    raised->restore();
  } else if (auto* builtin = dynamic_cast<py::builtin_exception*>(&error)) {
    builtin->set_error();
  } else {
    return false;
  }
  return true;
}

}  // namespace bwrt

// The package's __init__.py imports this, and calls populate() to have the tables turned into its attributes.
PYBIND11_MODULE(_bindings, module) {
  static PyMethodDef functions[] = {{"populate", bwrt::populate, METH_VARARGS, nullptr},
                                    {"copy_if_borrowed", bwrt::copy_if_borrowed, METH_O, nullptr},
                                    {}};
  bwrt::find_metaclass();
  if (PyModule_AddFunctions(module.ptr(), functions) < 0) throw py::error_already_set();
}
