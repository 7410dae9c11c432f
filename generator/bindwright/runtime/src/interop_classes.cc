// The metaclass, the registration of classes, and the module itself.
#include "interop.h"

namespace bwrt {

PyTypeObject* metaclass = nullptr;

namespace {

void* refuse_uninitialised(std::size_t) { throw py::value_error("the object was never initialised"); }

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
  record.custom_type_setup_callback = [&type, has_buffer](PyHeapTypeObject* heap) {
    PyTypeObject& python = heap->ht_type;
    python.tp_flags |= Py_TPFLAGS_HAVE_GC;
    python.tp_new = new_instance;
    python.tp_dealloc = instance_dealloc;
    python.tp_traverse = instance_traverse;
    python.tp_clear = instance_clear;
    python.tp_free = PyObject_GC_Del;
    if (type.reaches_python) python.tp_finalize = close_if_on_cycle;
    if (type.bases.empty()) python.tp_repr = instance_repr;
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

void register_enum(const Type& type) {
  if (!detail::get_global_type_info(*type.cpp))
    internals->native_enum_type_map.emplace(*type.cpp, reinterpret_cast<PyObject*>(type.python));
}

void use_fast_construction(Type& type) { type.python->tp_vectorcall = class_vectorcall; }

Type* type_of_class(PyObject* python) { return PyObject_TypeCheck(python, metaclass) ? type_slot(python) : nullptr; }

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
  if (PyModule_AddFunctions(module.ptr(), functions) < 0) throw pybind11::error_already_set();
}
