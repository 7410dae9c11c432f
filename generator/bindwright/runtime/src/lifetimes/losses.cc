#include "lifetimes/losses.h"

#include <algorithm>
#include <optional>

#include "lifetimes/borrowing.h"
#include "lifetimes/invalidation.h"
#include "lifetimes/keeping.h"
#include "objects/elements.h"
#include "objects/addresses.h"
#include "python/capsules.h"
#include "python/reference.h"
#include "tables/contract.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// An element may also have a wrapper that was reached some other way.
std::vector<Object*> suspects(Object* object, const Losses& losses) {
  std::vector<Object*> found = all_borrowers(object);
  for (const OwnedBlock& block : losses.blocks) {
    if (block.stride <= 1) continue;
    for (const char* element = block.memory.start; element < block.memory.end(); element += block.stride) {
      find_wrapper_at(element, [&](Object* wrapper) {
        if (wrapper->is_borrowed()) found.push_back(wrapper);
        return false;
      });
    }
  }
  return found;
}

bool is_view_of_memory(const Object* wrapper) {
  return wrapper->is_borrowed() || wrapper->type()->kind == TableKind::Span;
}

bool points_into_any(const Object* handle, const std::vector<OwnedBlock>& blocks) {
  HeldAddresses held(handle->memory());
  return std::any_of(blocks.begin(), blocks.end(), [&](const OwnedBlock& block) { return held.any_in(block.memory); });
}

bool came_from_changed_field(const Object* wrapper, const Losses& losses) {
  if (!wrapper->contract() || !wrapper->contract()->flags.has_any(UseFlag::PointsInto)) return false;
  return std::any_of(losses.changed_fields.begin(), losses.changed_fields.end(), [&](const StorageField* field) {
    return share_a_name(field->names, wrapper->contract()->fields);
  });
}

enum class Outlook {
  Safe,
  Lost,
  Doubtful,  // lost, unless it can be found in what the object has now
};

// The address of an iteration's current item, or null if its items have none.
void* position_of(const Object* iteration) {
  return iteration->type()->run(Operation::Get, slot_of(iteration->value)).p;
}

Outlook outlook_of_iteration(const Object* iteration, const Losses& losses) {
  const Type& type = *iteration->type();
  if (!type.can(Operation::Get)) return Outlook::Lost;
  bool follows_changes = type.run(Operation::Get, slot_of(iteration->value)).n;
  if (follows_changes) return Outlook::Safe;
  if (points_into_any(iteration, losses.blocks)) return Outlook::Lost;
  bool lost_a_node = std::any_of(losses.blocks.begin(), losses.blocks.end(),
                                 [](const OwnedBlock& block) { return block.info.kind != Block::Array; });
  return lost_a_node || losses.has_unlisted_blocks || losses.may_lose_nodes_unseen ? Outlook::Doubtful : Outlook::Safe;
}

Outlook outlook_of(const Object* wrapper, const Object* object, const Losses& losses) {
  if (wrapper->type()->is(TypeFlag::Iteration)) return outlook_of_iteration(wrapper, losses);
  if (!is_view_of_memory(wrapper)) {
    return wrapper->type()->is(TypeFlag::Handle) && points_into_any(wrapper, losses.blocks) ? Outlook::Lost
                                                                                            : Outlook::Safe;
  }
  Memory memory = memory_behind(wrapper);
  if (block_of(losses.blocks, memory)) return Outlook::Lost;
  if (object->memory().contains(memory)) return Outlook::Safe;
  bool was_lent_directly = wrapper->owner() && object->contains(wrapper->owner()->value);
  bool is_doubtful = (losses.has_unlisted_blocks && was_lent_directly) || came_from_changed_field(wrapper, losses);
  return is_doubtful ? Outlook::Doubtful : Outlook::Safe;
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
  add_descendants(lost, borrowers);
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
  const Type& type = *wrapper->type();
  return type.kind == TableKind::Span && type.can(Operation::Data) ? elements_of(type, wrapper->value)
                                                                   : wrapper->memory();
}

std::vector<Object*> all_borrowers(Object* object) {
  std::vector<Object*> found;
  for (Object* view : wrappers_of(object->type(), object->value)) add_descendants(view, found);
  return found;
}

bool may_affect_wrappers(Object* object, const Losses& losses) {
  std::vector<Object*> wrappers = suspects(object, losses);
  return std::any_of(wrappers.begin(), wrappers.end(),
                     [&](Object* wrapper) { return outlook_of(wrapper, object, losses) != Outlook::Safe; });
}

void invalidate_lost(Object* object, const Losses& losses, const std::vector<OwnedBlock>& remaining) {
  std::optional<HeldAddresses> held;
  auto is_still_there = [&](const Object* wrapper) {
    bool is_iteration = wrapper->type()->is(TypeFlag::Iteration);
    Memory memory = is_iteration ? Memory(position_of(wrapper), 1) : memory_behind(wrapper);
    if (!memory.start) return false;
    if (block_of(remaining, memory) || object->memory().contains(memory)) return true;
    if (!held) held.emplace(object);
    return held->any_in({memory.start, 1});
  };
  for (Object* wrapper : StrongReferences(suspects(object, losses))) {
    Outlook outlook =
        wrapper->value && object->value && wrapper != object ? outlook_of(wrapper, object, losses) : Outlook::Safe;
    if (outlook == Outlook::Safe || (outlook == Outlook::Doubtful && is_still_there(wrapper))) continue;
    if (share_if_alive(wrapper, losses)) continue;
    rescue_borrowers(wrapper, object, losses, remaining);
    invalidate_wrapper(wrapper);
  }
}

}  // namespace bwrt
