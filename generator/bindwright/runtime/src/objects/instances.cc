#include "objects/instances.h"

#include <cstdint>
#include <cstring>
#include <new>

#include "objects/pybind11_instances.h"
#include "objects/rooms.h"
#include "objects/sanitizer.h"
#include "python/errors.h"
#include "python/reference.h"

namespace bwrt {
namespace {

#ifdef Py_GIL_DISABLED
constexpr bool kGcHeaderIsOptional = false;
#else
constexpr bool kGcHeaderIsOptional = true;
#endif

// Wrappers come and go in pairs, so a few spare ones save most allocations. Each class has one more, with a room.
constexpr int kMostSpares = 32;
Instance* spare_instances[kMostSpares];
int spare_instance_count = 0;

// The collector allocates by class, and our blocks are larger than their classes say. This one can be of any size.
PyTypeObject* class_of_any_size() {
  static PyTypeObject* made = [] {
    traverseproc traverse = [](PyObject*, visitproc, void*) { return 0; };
    PyType_Slot slots[] = {{Py_tp_traverse, reinterpret_cast<void*>(traverse)}, {}};
    PyType_Spec spec = {"bindwright.block", sizeof(PyVarObject), 1, Py_TPFLAGS_DEFAULT | Py_TPFLAGS_HAVE_GC, slots};
    return reinterpret_cast<PyTypeObject*>(checked(PyType_FromSpec(&spec)));
  }();
  return made;
}

// A block whose Python header is filled in, and whose Object is followed by `tail` more bytes.
BW_NOINLINE Instance* allocate_block(PyTypeObject* python, std::size_t tail, bool has_gc_header) {
  std::size_t size = sizeof(Instance) + sizeof(Object) + tail;
  PyObject* self;
  if (has_gc_header) {
    self = checked(as_python(PyObject_GC_NewVar(PyVarObject, class_of_any_size(), size - sizeof(PyVarObject))));
    Py_DECREF(Py_TYPE(self));
    Py_SET_TYPE(self, python);
    Py_INCREF(python);
  } else {
    self = static_cast<PyObject*>(PyObject_Malloc(size));
    if (!self) throw std::bad_alloc();
    PyObject_Init(self, python);
  }
  Instance* instance = as_instance(self);
  std::memset(&instance->first_object, 0, sizeof(Instance) - sizeof(PyObject));
  instance->first_object = reinterpret_cast<Object*>(instance + 1);
  instance->status = &instance->first_object->status;
  instance->has_sole_object = true;
  instance->lacks_gc_header = !has_gc_header;
  return instance;
}

BW_INLINE Instance* revive(Instance* spare, PyTypeObject* python) {
  PyObject_Init(&spare->head, python);
  return spare;
}

BW_INLINE Object* start_object(Instance* instance, Links* links) {
  Object* object = reinterpret_cast<Object*>(instance + 1);
  std::memset(static_cast<void*>(object), 0, sizeof(Object));
  object->is_embedded = true;
  instance->links = links;
  return object;
}

BW_NOINLINE Instance* allocate_with_room(Type* type) {
  free_abandoned_blocks();
  if (!type->shared_links) {
    type->shared_links = new Links{};
    type->shared_links->type = type;
  }
  bool may_be_in_cycle = type->is(TypeFlag::Points) || type->reaches_python;
  Instance* instance = allocate_block(python_type(type), type->size, may_be_in_cycle || !kGcHeaderIsOptional);
  instance->has_room = instance->owned = true;
  mark_room(reinterpret_cast<Object*>(instance + 1) + 1, true);
  return instance;
}

// The collector finalizes a block of memory only once, so one that it has finalized cannot be used again.
BW_INLINE bool can_be_revived(Instance* instance) {
  return kRecyclesMemory && (!Py_TYPE(&instance->head)->tp_finalize || !PyObject_GC_IsFinalized(&instance->head));
}

}  // namespace

Object* new_wrapper(Type* type) {
  PyTypeObject* python = python_type(type);
  Instance* instance = BW_LIKELY(spare_instance_count) ? revive(spare_instances[--spare_instance_count], python)
                                                       : allocate_block(python, sizeof(Links), true);
  auto* links = reinterpret_cast<Links*>(reinterpret_cast<Object*>(instance + 1) + 1);
  // In two parts, because the compiler would use a slow string instruction for the whole.
  constexpr std::size_t kHalf = sizeof(Links) / 2;
  std::memset(static_cast<void*>(links), 0, kHalf);
  asm("" ::: "memory");
  std::memset(reinterpret_cast<char*>(links) + kHalf, 0, sizeof(Links) - kHalf);
  links->type = type;
  return start_object(instance, links);
}

Object* new_wrapper_with_room(Type* type) {
  if (!BW_LIKELY(type->has_rooms)) return new_wrapper(type);
  Instance* spare = std::exchange(type->spare_instance, nullptr);
  Instance* instance = BW_LIKELY(spare) ? revive(spare, type->python) : allocate_with_room(type);
  Object* object = start_object(instance, type->shared_links);
  object->shares_links = true;
  return object;
}

BW_NOINLINE void Object::stop_sharing_links() {
  instance()->links = new Links(links());
  shares_links = false;
}

void free_wrapper(Object* object) {
  Instance* instance = object->instance();
  PyTypeObject* python = Py_TYPE(&instance->head);
  if (instance->has_room) {
    Type* type = object->type();
    if (!object->shares_links) delete instance->links;
    if (!BW_LIKELY(leave_room(object))) {
      // C++ still shares the value.
    } else if (!type->spare_instance && can_be_revived(instance)) {
      type->spare_instance = instance;
    } else {
      free_block(object);
    }
  } else if (spare_instance_count < kMostSpares && can_be_revived(instance)) {
    spare_instances[spare_instance_count++] = instance;
  } else {
    free_block(object);
  }
  Py_DECREF(python);
}

Object* find_object(PyObject* instance, const Type* type) {
  if (!PyObject_TypeCheck(as_python(Py_TYPE(instance)), metaclass)) return nullptr;
  Object* found = nullptr;
  for_each_object(instance, [&](Object* object) {
    if (!found && (!type || (type->python && is_subtype(object->type(), type)))) found = object;
  });
  return found;
}

}  // namespace bwrt
