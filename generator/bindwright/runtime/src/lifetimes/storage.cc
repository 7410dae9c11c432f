// This also defines the functions of table.h through which a STORAGE thunk reports.
#include "lifetimes/storage.h"

#include <algorithm>
#include <cstring>

#include "objects/state.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

StorageSearch& search_in(Slot* slots) { return *static_cast<StorageSearch*>(slots[3].p); }

// A search cannot take the object's lock.
bool may_be_changing(const Type& type) {
  if (!type.is(TypeFlag::Locks)) return false;
  return activity->starts_threads || activity->unfinished_calls > activity->running_callbacks;
}

void search_class(StorageSearch& search, const Type& type, void* value, bool is_readable) {
  if (!type.has_storage) return;
  for (const StorageField& field : type.storage) {
    if (search.wants && !search.wants(field)) continue;
    if (!field.search || !is_readable) {
      search.unsearchable.push_back(&field);
      continue;
    }
    search.current_field = &field;
    Slot slots[] = {{}, slot_of(value), {}, slot_of(&search)};
    field.search(slots);
  }
  for (const Base& base : type.bases) {
    search_class(search, *base.type, base.upcast(value), is_readable && !may_be_changing(*base.type));
  }
}

}  // namespace

void StorageSearch::run(const Object* object) {
  search_class(*this, *object->type(), object->value, !may_be_changing(*object->type()));
}

void found(Slot* slots, BlockInfo info, const void* first, std::size_t size, std::size_t count) {
  StorageSearch& search = search_in(slots);
  if (count) search.blocks.push_back({{first, size * count}, size, info, search.current_field, {}});
}

void found_pointer(Slot* slots, const void* field) {
  const void* pointer;
  std::memcpy(&pointer, field, sizeof pointer);
  if (pointer) found(slots, {Block::Pointer, 0, false}, pointer, 0);
}

void found_sharers(Slot* slots, const void* weak_pointer) {
  search_in(slots).blocks.back().sharers = *static_cast<const std::weak_ptr<const void>*>(weak_pointer);
}

bool enters_container(Slot* slots, const void* container, std::size_t size, std::size_t count, bool is_nested) {
  StorageSearch& search = search_in(slots);
  return !search.skips || !search.skips({{static_cast<const char*>(container), size}, count, is_nested});
}

HeldAddresses::HeldAddresses(Memory memory) {
  read(memory);
  std::sort(sorted_.begin(), sorted_.end());
}

HeldAddresses::HeldAddresses(const Object* object, const std::function<bool(const void*)>& ignores_word) {
  StorageSearch search;
  search.wants = [](const StorageField& field) { return field.holds_pointers; };
  search.run(object);
  // A packed class may have a pointer at any offset.
  is_complete_ = search.unsearchable.empty() && object->type()->size && object->type()->size % sizeof(void*) == 0;
  is_complete_ |= search.unsearchable.empty() && object->type()->size && !object->type()->is(TypeFlag::Points);
  read(object->memory(), ignores_word);
  for (const OwnedBlock& block : search.blocks) {
    if (block.info.holds_pointers) read(block.memory, ignores_word);
  }
  std::sort(sorted_.begin(), sorted_.end());
}

// A library that is built with a sanitizer may have marked the unused parts of its objects.
__attribute__((no_sanitize_address)) void HeldAddresses::read(Memory memory,
                                                              const std::function<bool(const void*)>& ignores_word) {
  for (std::size_t offset = 0; offset + sizeof(void*) <= memory.size; offset += sizeof(void*)) {
    if (ignores_word && ignores_word(memory.start + offset)) continue;
    const char* address;
    __builtin_memcpy(&address, memory.start + offset, sizeof address);
    sorted_.push_back(address);
  }
}

bool HeldAddresses::any_in(Memory memory) const {
  auto first = std::lower_bound(sorted_.begin(), sorted_.end(), memory.start);
  return first != sorted_.end() && memory.contains(*first);
}

}  // namespace bwrt
