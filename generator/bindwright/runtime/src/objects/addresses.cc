#include "objects/addresses.h"

#include <cstdint>
#include <cstdlib>
#include <utility>

#include "objects/instances.h"
#include "objects/pybind11_internals.h"
#include "objects/recycling.h"
#include "python/api.h"
#include "python/reference.h"

namespace bwrt {
namespace {

// Short-lived objects come back at the same few addresses. So an entry that is done with is parked: it stays in the
// registry, pointing at an instance of no C++ type, and the next wrapper of that address takes it over without hashing.
using RegistryEntry = detail::instance_map::value_type;
constexpr int kParkingBits = 6;
RegistryEntry* parked[1 << kParkingBits];

Instance* const placeholder_instance = [] {
  auto* instance = static_cast<Instance*>(std::calloc(1, sizeof(Instance)));
  PyObject_Init(as_python(instance), &PyBaseObject_Type);
  return instance;
}();

// Fibonacci hashing: the top bits of the product depend on all the bits of the address.
RegistryEntry*& parking_for(const void* address) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return parked[reinterpret_cast<std::uintptr_t>(address) * kGoldenRatio >> (64 - kParkingBits)];
}

void erase_entry(RegistryEntry* entry) {
  auto at = registry_for(entry->first).find(entry->first);
  while (&*at != entry) ++at;
  registry_for(entry->first).erase(at);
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

}  // namespace

void enter_registry(Object* object) {
  for_each_offset_base(object, [&](void* base) { detail::register_instance_impl(base, instance_of(object)); });
  RegistryEntry*& spare = parking_for(object->value);
  if (spare && spare->first == object->value) {
    spare->second = instance_of(object);
    object->registry_entry = std::exchange(spare, nullptr);
  } else {
    object->registry_entry = &*registry_for(object->value).emplace(object->value, instance_of(object));
  }
}

void leave_registry(Object* object) {
  auto* entry = static_cast<RegistryEntry*>(object->registry_entry);
  entry->second = placeholder_instance;
  RegistryEntry* evicted = kRecyclesMemory ? std::exchange(parking_for(entry->first), entry) : entry;
  if (evicted) erase_entry(evicted);
  for_each_offset_base(object, [&](void* base) { detail::deregister_instance_impl(base, instance_of(object)); });
}

std::size_t wrappers_at(const void* address, Object** found, std::size_t capacity) {
  std::size_t count = 0;
  auto& registry = registry_for(address);
  for (auto at = registry.find(address); at != registry.end() && at->first == address; ++at) {
    Object* object = find_object(as_python(at->second));
    if (!object) continue;
    if (count < capacity) found[count] = object;
    ++count;
  }
  return count;
}

std::vector<Object*> wrappers_of(const Type* type, const void* address) {
  std::vector<Object*> found(wrappers_at(address, nullptr, 0));
  wrappers_at(address, found.data(), found.size());
  auto is_other = [&](Object* object) { return object->is_being_freed() || !are_related(object->type, type); };
  found.erase(std::remove_if(found.begin(), found.end(), is_other), found.end());
  return found;
}

}  // namespace bwrt
