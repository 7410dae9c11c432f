#include "lifetimes/losses.h"

#include <algorithm>
#include <optional>

#include "lifetimes/borrowing.h"
#include "lifetimes/invalidation.h"
#include "lifetimes/keeping.h"
#include "objects/addresses.h"
#include "python/capsules.h"
#include "python/reference.h"
#include "tables/contract.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

void add_borrowers(const Object* lender, std::vector<Object*>& found) {
  for (Object* next = lender->first_borrower; next; next = next->next_borrower) {
    if (!next->value || next->is_being_freed()) continue;
    found.push_back(next);
    add_borrowers(next, found);
  }
}

// An element may also have a wrapper that was reached some other way.
std::vector<Object*> suspects(Object* object, const Losses& losses) {
  std::vector<Object*> found = all_borrowers(object);
  for (const OwnedBlock& block : losses.blocks) {
    if (block.stride <= 1) continue;
    for (const char* element = block.memory.start; element < block.memory.end(); element += block.stride) {
      for (Object* wrapper : FewWrappers(element)) {
        if (wrapper->is_borrowed() && !wrapper->is_being_freed()) found.push_back(wrapper);
      }
    }
  }
  return found;
}

bool is_view_of_memory(const Object* wrapper) {
  return wrapper->is_borrowed() || wrapper->type->kind == TableKind::Span;
}

bool points_into_any(const Object* handle, const std::vector<OwnedBlock>& blocks) {
  HeldAddresses held(handle->memory());
  return std::any_of(blocks.begin(), blocks.end(), [&](const OwnedBlock& block) { return held.any_in(block.memory); });
}

bool came_from_changed_field(const Object* wrapper, const Losses& losses) {
  if (!wrapper->contract || !wrapper->contract->flags.has_any(UseFlag::PointsInto)) return false;
  return std::any_of(losses.changed_fields.begin(), losses.changed_fields.end(),
                     [&](const StorageField* field) { return share_a_name(field->names, wrapper->contract->fields); });
}

enum class Fate {
  Safe,
  Lost,
  Doubtful,  // lost, unless it can be found in what the object has now
};

// The address of an iteration's current item, or null if its items have none.
void* position_of(const Object* iteration) { return iteration->type->run(Operation::Get, slot_of(iteration->value)).p; }

Fate fate_of_iteration(const Object* iteration, const Losses& losses) {
  const Type& type = *iteration->type;
  if (!type.can(Operation::Get)) return Fate::Lost;
  bool follows_changes = type.run(Operation::Get, slot_of(iteration->value)).n;
  if (follows_changes) return Fate::Safe;
  if (points_into_any(iteration, losses.blocks)) return Fate::Lost;
  bool lost_a_node = std::any_of(losses.blocks.begin(), losses.blocks.end(),
                                 [](const OwnedBlock& block) { return block.info.kind != Block::Array; });
  return lost_a_node || losses.has_unlisted_blocks || losses.may_lose_nodes_unseen ? Fate::Doubtful : Fate::Safe;
}

Fate fate_of(const Object* wrapper, const Object* object, const Losses& losses) {
  if (wrapper->type->is(TypeFlag::Iteration)) return fate_of_iteration(wrapper, losses);
  if (!is_view_of_memory(wrapper)) {
    return wrapper->type->is(TypeFlag::Handle) && points_into_any(wrapper, losses.blocks) ? Fate::Lost : Fate::Safe;
  }
  Memory memory = memory_behind(wrapper);
  if (block_of(losses.blocks, memory)) return Fate::Lost;
  if (object->memory().contains(memory)) return Fate::Safe;
  bool was_lent_directly = wrapper->owner && object->contains(wrapper->owner->value);
  bool is_doubtful = (losses.has_unlisted_blocks && was_lent_directly) || came_from_changed_field(wrapper, losses);
  return is_doubtful ? Fate::Doubtful : Fate::Safe;
}

// What a shared_ptr let go of lives on while it has other owners, so the wrapper becomes one of them.
bool share_if_alive(Object* wrapper, const Losses& losses) {
  const OwnedBlock* block = wrapper->is_borrowed() ? block_of(losses.blocks, wrapper->memory()) : nullptr;
  std::shared_ptr<const void> owner = block ? block->sharers.lock() : nullptr;
  if (!owner) return false;
  auto destroy = [](void* held) { delete static_cast<std::shared_ptr<const void>*>(held); };
  keep_with_wrapper(wrapper, capsule_owning(new std::shared_ptr<const void>(owner), destroy));
  return true;
}

// A borrower of a lost element may itself have stayed, as the next node of a list does.
void rescue_borrowers(Object* lost, Object* object, const Losses& losses, const std::vector<OwnedBlock>& remaining) {
  std::vector<Object*> borrowers;
  add_borrowers(lost, borrowers);
  for (Object* borrower : StrongReferences(borrowers)) {
    if (!borrower->is_borrowed() || borrower == object) continue;
    bool has_stayed = block_of(remaining, borrower->memory()) && !block_of(losses.blocks, borrower->memory());
    if (has_stayed) change_owner(borrower, object);
  }
}

}  // namespace

void sort_by_address(std::vector<OwnedBlock>& blocks) {
  // Of two that start together the outer comes first.
  std::sort(blocks.begin(), blocks.end(), [](const OwnedBlock& one, const OwnedBlock& other) {
    return std::tie(one.memory.start, other.memory.size) < std::tie(other.memory.start, one.memory.size);
  });
}

const OwnedBlock* block_of(const std::vector<OwnedBlock>& blocks, Memory memory) {
  auto at = std::partition_point(blocks.begin(), blocks.end(),
                                 [&](const OwnedBlock& block) { return block.memory.start < memory.end(); });
  while (at != blocks.begin()) {
    --at;
    // What holds an optional overlaps its value, and does not go with it.
    bool is_inside_another = at->info.kind == Block::Inline;
    if (is_inside_another ? at->memory.contains(memory) : at->memory.size && at->memory.overlaps(memory)) return &*at;
    if (!is_inside_another && at->memory.size) break;
  }
  return nullptr;
}

Memory memory_behind(const Object* wrapper) {
  const Type& type = *wrapper->type;
  if (type.kind != TableKind::Span || !type.can(Operation::Data)) return wrapper->memory();
  std::size_t count = type.run(Operation::Size, slot_of(wrapper->value)).i;
  const Use& element = type.parts[0];
  std::size_t size = element.is(UseFlag::Ptr) ? sizeof(void*) : std::max<std::size_t>(element.type->size, 1);
  return {type.run(Operation::Data, slot_of(wrapper->value)).p, count * size};
}

std::vector<Object*> all_borrowers(Object* object) {
  std::vector<Object*> found;
  for (Object* view : wrappers_of(object->type, object->value)) add_borrowers(view, found);
  return found;
}

bool may_affect_wrappers(Object* object, const Losses& losses) {
  std::vector<Object*> wrappers = suspects(object, losses);
  return std::any_of(wrappers.begin(), wrappers.end(),
                     [&](Object* wrapper) { return fate_of(wrapper, object, losses) != Fate::Safe; });
}

void invalidate_lost(Object* object, const Losses& losses, const std::vector<OwnedBlock>& remaining) {
  std::optional<HeldAddresses> held;
  auto is_still_there = [&](const Object* wrapper) {
    bool is_iteration = wrapper->type->is(TypeFlag::Iteration);
    Memory memory = is_iteration ? Memory(position_of(wrapper), 1) : memory_behind(wrapper);
    if (!memory.start) return false;
    if (block_of(remaining, memory) || object->memory().contains(memory)) return true;
    if (!held) held.emplace(object);
    return held->any_in({memory.start, 1});
  };
  for (Object* wrapper : StrongReferences(suspects(object, losses))) {
    Fate fate = wrapper->value && object->value && wrapper != object ? fate_of(wrapper, object, losses) : Fate::Safe;
    if (fate == Fate::Safe || (fate == Fate::Doubtful && is_still_there(wrapper))) continue;
    if (share_if_alive(wrapper, losses)) continue;
    rescue_borrowers(wrapper, object, losses, remaining);
    invalidate_wrapper(wrapper);
  }
}

}  // namespace bwrt
