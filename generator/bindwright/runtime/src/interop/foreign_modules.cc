#include "interop/foreign_modules.h"

#include <bindwright/table.h>

#include "lifetimes/borrowing.h"
#include "lifetimes/destruction.h"
#include "lifetimes/invalidation.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "objects/object.h"
#include "objects/pybind11_instances.h"
#include "objects/pybind11_registry.h"
#include "objects/rooms.h"
#include "python/exceptions.h"

namespace bwrt {

void init_instance(detail::instance* instance, const void* existing_holder) {
  Object* object = object_in(*detail::values_and_holders(instance).begin());
  mark_if_sole(object);
  if (existing_holder) return hold_foreign(object, const_cast<void*>(existing_holder));
  // pybind11 has not found this one, which is not in its registry, and may think that the pointer is a new object.
  Object* known = find_wrapper_at(object->value, [&](Object* other) {
    return !other->is_borrowed() || are_related(other->type(), object->type());
  });
  if (known) {
    hold_borrowed(object, object->value);
    object->read_only = known->read_only;
    lend(known, object);
  } else if (instance->owned) {
    adopt(object, object->value);
  } else {
    hold_borrowed(object, object->value);
  }
}

void dealloc_part(detail::value_and_holder& part) {
  finalize(object_in(part));
  part.set_holder_constructed(false);
}

py::trampoline_self_life_support* before_foreign_move(void* value) {
  Object* object = find_wrapper_at(value, [](Object* known) { return known->ownership == Ownership::Owned; });
  if (!object) return nullptr;
  invalidate_borrowers(object);
  Overrider* overrider = object->overrider();
  if (!overrider) return nullptr;
  if (!overrider->bw_life_support) overrider->bw_life_support = new py::trampoline_self_life_support;
  return static_cast<py::trampoline_self_life_support*>(overrider->bw_life_support);
}

py::memory::guarded_delete* before_foreign_sharing(const std::shared_ptr<void>& holder) {
  Object* object = wrapper_around(holder.get());
  if (!object || &object->holder != &holder) return py::memory::get_guarded_delete(holder);
  // If the module returns that shared_ptr, it finds this wrapper again.
  if (!object->links().pybind11_entry) enter_pybind11_registry(object);
  // pybind11 takes what is `released` here for the shared_ptr that C++ has of the object already.
  static auto& answer = *new py::memory::guarded_delete(+[](void*) {}, false);
  answer.released_ptr = shared_value(object);
  return &answer;
}

void add_conduit(PyTypeObject* python) {
  auto conduit = [](PyObject* self, PyObject* arguments) {
    return guarded([&] {
      PyObject *abi, *cpp_type, *kind;
      if (!PyArg_ParseTuple(arguments, "SO!S", &abi, &PyCapsule_Type, &cpp_type, &kind)) throw_python_error();
      auto as_bytes = py::reinterpret_borrow<py::bytes>;
      return detail::cpp_conduit_method(self, as_bytes(abi), py::reinterpret_borrow<py::capsule>(cpp_type),
                                        as_bytes(kind))
          .release()
          .ptr();
    });
  };
  static PyMethodDef method = {"_pybind11_conduit_v1_", conduit, METH_VARARGS, nullptr};
  checked(PyDict_SetItemString(python->tp_dict, method.ml_name, Ref(PyDescr_NewMethod(python, &method))));
}

}  // namespace bwrt
