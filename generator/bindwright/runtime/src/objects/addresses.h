// Finding wrappers by the address of their C++ object: through their rooms, and a hash table of all the others.
#pragma once

#include <cstdint>
#include <vector>

#include "objects/object.h"
#include "objects/rooms.h"
#include "objects/state.h"
#include "tables/type.h"

namespace bwrt {

// Fibonacci hashing: the top bits of the product depend on all the bits of the address.
BW_INLINE std::size_t hash_address(const void* address, int unused_bits) {
  constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
  return reinterpret_cast<std::uintptr_t>(address) * kGoldenRatio >> unused_bits;
}

BW_INLINE AddressEntry*& chain_for(const void* address) {
  return process->addresses.chains[hash_address(address, process->addresses.unused_hash_bits)];
}

// For a wrapper that has just been given its value, and for one that is about to lose it.
void enter_address_table(Object* object);
void leave_address_table(Object* object);

// The first wrapper of whatever is at `address` for which `is_wanted` is true, or null. That must not run Python.
template <class IsWanted>
BW_INLINE Object* find_wrapper_at(const void* address, IsWanted is_wanted) {
  auto accepts = [&](Object* object) { return object->value && !object->is_being_freed() && is_wanted(object); };
  if (Object* object = wrapper_around(address); object && object->is_in_room() && accepts(object)) return object;
  for (AddressEntry* entry = chain_for(address); entry; entry = entry->next) {
    if (entry->address == address && accepts(entry->object)) return entry->object;
  }
  return nullptr;
}

// The wrappers that view it as `type`, or as a base or derived class. A first member has the same address.
std::vector<Object*> wrappers_of(const Type* type, const void* address);

// Whether its value has another wrapper, as a class that is related to its own.
bool has_twin(const Object* object);

// If not, there is no need to look for a borrowed wrapper of an object of exactly this class.
bool may_have_wrappers(const Type& type);

}  // namespace bwrt
