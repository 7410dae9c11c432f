#include "objects/pybind11_registry.h"

#include <cstdlib>
#include <utility>

#include "objects/addresses.h"
#include "objects/pybind11_instances.h"
#include "objects/pybind11_internals.h"
#include "objects/sanitizer.h"
#include "python/api.h"
#include "python/reference.h"

namespace bwrt {
namespace {

// Calls `visit` with each other address at which the object has a base.
template <class Visit>
void for_each_offset_base(Object* object, Visit visit) {
  if (BW_LIKELY(!object->type()->has_offset_bases)) return;
  for (const Ancestor& ancestor : object->type()->ancestors) {
    if (ancestor.offset) visit(static_cast<char*>(object->value) + ancestor.offset);
  }
}

#ifdef Py_GIL_DISABLED
// The registry is split among several locks there, so only pybind11 itself may touch it.
void* add_to_registry(Object* object) {
  register_address(object->value, object);
  return object;
}

void remove_from_registry(Object* object, void*) { deregister_address(object->value, object); }
#else
// Short-lived objects come back at the same few addresses. So an entry that is done with is parked: it stays in the
// registry, pointing at an instance of no C++ type, and the next wrapper of that address takes it over without hashing.
using RegistryEntry = detail::instance_map::value_type;
constexpr int kParkingBits = 6;
RegistryEntry* parked[1 << kParkingBits];

detail::instance* const placeholder_instance = [] {
  auto* instance = static_cast<detail::instance*>(std::calloc(1, sizeof(detail::instance)));
  PyObject_Init(as_python(instance), &PyBaseObject_Type);
  return instance;
}();

RegistryEntry*& parking_for(const void* address) { return parked[hash_address(address, 64 - kParkingBits)]; }

void* add_to_registry(Object* object) {
  RegistryEntry*& spare = parking_for(object->value);
  if (!spare || spare->first != object->value) {
    return &*internals->registered_instances.emplace(object->value, pybind11_instance(object));
  }
  spare->second = pybind11_instance(object);
  return std::exchange(spare, nullptr);
}

void remove_from_registry(Object*, void* place) {
  auto* entry = static_cast<RegistryEntry*>(place);
  entry->second = placeholder_instance;
  RegistryEntry* evicted = kRecyclesMemory ? std::exchange(parking_for(entry->first), entry) : entry;
  if (!evicted) return;
  auto at = internals->registered_instances.find(evicted->first);
  while (&*at != evicted) ++at;
  internals->registered_instances.erase(at);
}
#endif

}  // namespace

BW_NOINLINE void enter_pybind11_registry(Object* object) {
  for_each_offset_base(object, [&](void* base) { register_address(base, object); });
  object->own_links().pybind11_entry = add_to_registry(object);
}

void leave_pybind11_registry(Object* object) {
  void* place = std::exchange(object->own_links().pybind11_entry, nullptr);
  // A hand-written module that took the value has removed the entries itself.
  if (!object->value) return;
  remove_from_registry(object, place);
  for_each_offset_base(object, [&](void* base) { deregister_address(base, object); });
}

}  // namespace bwrt
