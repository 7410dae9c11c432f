#include "objects/pybind11_instances.h"

#include <pybind11/pybind11.h>

#include "objects/pybind11_internals.h"

namespace bwrt {

PyObject* new_instance(PyTypeObject* type) {
  PyObject* self = detail::make_new_instance(type);
  for_each_object(self, mark_if_sole);
  return self;
}

void free_instance(PyObject* instance) { detail::pybind11_object_dealloc(instance); }

std::size_t count_parts(PyObject* instance) { return detail::all_type_info(Py_TYPE(instance)).size(); }

std::size_t part_of(const Object* object) {
  return pybind11_instance(object)->get_value_and_holder(registration_of(object->type())).index;
}

bool have_same_parts(PyTypeObject* one, PyTypeObject* other) {
  return detail::all_type_info(one) == detail::all_type_info(other);
}

Object* object_in_part(PyObject* instance, std::size_t part) {
  detail::values_and_holders parts(instance);
  auto at = parts.begin();
  for (; part; --part) ++at;
  return object_in(*at);
}

void mark_if_sole(Object* object) { object->instance()->has_sole_object = count_parts(object->self()) == 1; }

void register_address(void* address, Object* object) {
  detail::register_instance_impl(address, pybind11_instance(object));
}

void deregister_address(void* address, Object* object) {
  detail::deregister_instance_impl(address, pybind11_instance(object));
}

void* foreign_pointer(PyObject* instance, Type* type) {
  detail::type_caster_generic caster(registration_of(type));
  return caster.load(instance, false) ? caster.value : nullptr;
}

void keep_in_foreign(PyObject* instance, PyObject* kept) { detail::add_patient(instance, kept); }

void drop_kept_by_foreign(PyObject* instance) { detail::clear_patients(instance); }

void drop_life_support(void* life_support) { delete static_cast<py::trampoline_self_life_support*>(life_support); }

}  // namespace bwrt
