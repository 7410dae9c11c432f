#include "objects/addresses.h"

#include <algorithm>
#include <utility>

namespace bwrt {
namespace {

BW_INLINE void link_entry(AddressEntry* entry) {
  AddressEntry*& first = chain_for(entry->address);
  entry->next = first;
  entry->link_to_this = &first;
  if (first) first->link_to_this = &entry->next;
  first = entry;
}

BW_NOINLINE void double_address_table() {
  AddressTable& table = process->addresses;
  std::vector<AddressEntry*> chains = std::exchange(table.chains, std::vector<AddressEntry*>(2 * table.chains.size()));
  --table.unused_hash_bits;
  for (AddressEntry* entry : chains) {
    while (entry) link_entry(std::exchange(entry, entry->next));
  }
}

BW_INLINE void add_entry(AddressEntry* entry, const void* address, Object* object) {
  if (!BW_LIKELY(process->addresses.count < process->addresses.chains.size())) double_address_table();
  ++process->addresses.count;
  entry->address = address;
  entry->object = object;
  link_entry(entry);
}

BW_INLINE void remove_entry(AddressEntry* entry) {
  *entry->link_to_this = entry->next;
  if (entry->next) entry->next->link_to_this = entry->link_to_this;
  entry->address = nullptr;
  --process->addresses.count;
}

// These two read no memory of the value, because a borrowed one may be gone already.
BW_NOINLINE void add_offset_bases(Object* object) {
  for (const Ancestor& ancestor : object->type()->ancestors) {
    if (ancestor.offset) add_entry(new AddressEntry, static_cast<char*>(object->value) + ancestor.offset, object);
  }
}

BW_NOINLINE void remove_offset_bases(Object* object, const void* value) {
  for (const Ancestor& ancestor : object->type()->ancestors) {
    if (!ancestor.offset) continue;
    const void* address = static_cast<const char*>(value) + ancestor.offset;
    AddressEntry* entry = chain_for(address);
    while (entry->address != address || entry->object != object) entry = entry->next;
    remove_entry(entry);
    delete entry;
  }
}

}  // namespace

void enter_address_table(Object* object) {
  Type* type = object->type();
  if (!object->is_in_room()) {
    add_entry(&object->own_links().address_entry, object->value, object);
    ++type->wrapper_count;
  }
  if (type->has_offset_bases) add_offset_bases(object);
}

void leave_address_table(Object* object) {
  Type* type = object->type();
  // A hand-written module may have taken the value already.
  const void* value = object->is_in_room() ? object->value : object->links().address_entry.address;
  if (!object->is_in_room()) {
    remove_entry(&object->own_links().address_entry);
    --type->wrapper_count;
  }
  if (type->has_offset_bases) remove_offset_bases(object, value);
}

std::vector<Object*> wrappers_of(const Type* type, const void* address) {
  std::vector<Object*> found;
  find_wrapper_at(address, [&](Object* object) {
    if (are_related(object->type(), type)) found.push_back(object);
    return false;
  });
  return found;
}

bool has_twin(const Object* object) {
  return find_wrapper_at(object->value,
                         [&](Object* other) { return other != object && are_related(other->type(), object->type()); });
}

bool may_have_wrappers(const Type& type) {
  auto base_may = [](const Base& base) { return may_have_wrappers(*base.type); };
  return type.wrapper_count || std::any_of(type.bases.begin(), type.bases.end(), base_may);
}

}  // namespace bwrt
