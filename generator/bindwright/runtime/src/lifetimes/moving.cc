#include "lifetimes/moving.h"

#include <algorithm>
#include <optional>

#include "lifetimes/borrowing.h"
#include "lifetimes/in_use.h"
#include "lifetimes/invalidation.h"
#include "lifetimes/losses.h"
#include "objects/activity.h"
#include "objects/addresses.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

constexpr std::size_t kLargeContainer = 256;

std::vector<Object*> exported_views_near(Object* object) {
  std::vector<Object*> near;
  for (Object* view : process->exported_views) {
    if (root_of(view)->value == root_of(object)->value || object->contains(view->value)) near.push_back(view);
  }
  return near;
}

// How many of the block's bytes still hold the same elements. Nothing if the block itself has gone.
std::optional<std::size_t> bytes_left(const OwnedBlock& block, const std::vector<OwnedBlock>& after) {
  auto at = std::partition_point(after.begin(), after.end(),
                                 [&](const OwnedBlock& other) { return other.memory.start < block.memory.start; });
  for (; at != after.end() && at->memory.start == block.memory.start; ++at) {
    // Another field may have taken the block over whole. If not, it has only been given the same address.
    bool is_same = at->field == block.field || at->memory.size == block.memory.size;
    if (is_same && at->info.tag == block.info.tag) return std::min(at->memory.size, block.memory.size);
  }
  return std::nullopt;
}

// Whether it has lent anything but its members and `spared`, through any of its wrappers.
bool has_lent_from_storage(const Object* object, const Object* spared) {
  return find_wrapper_at(object->value, [&](const Object* wrapper) {
    if (!are_related(wrapper->type(), object->type())) return false;
    for (Object* next = wrapper->first_borrower(); next; next = next->next_borrower()) {
      if (next->value && next != spared && !is_member_of(next, wrapper)) return true;
    }
    return false;
  });
}

Contract& any_change() {
  static Contract* contract = [] {
    auto* made = new Contract;
    made->frees_elements = true;
    return made;
  }();
  return *contract;
}

}  // namespace

bool has_lent_nothing(const Object* object) {
  if (object->first_borrower()) return false;
  if (object->ownership == Ownership::Owned) return true;
  // One of its elements may have been lent by its owner, or by another wrapper of it.
  for (const Object* step = object; step->owner(); step = step->owner()) {
    if (step->next_borrower() || step->links().previous_borrower || step->links().depth > kDepthOfLongWalk)
      return false;
  }
  return !has_twin(object);
}

StorageWatch::StorageWatch(Object* object, Contract& contract)
    : object_(object), contract_(&contract), exported_(exported_views_near(object)) {
  bool is_first_time = !std::exchange(contract.has_been_watched, true);
  bool lists_everything = is_first_time || contract.frees_elements || !contract.shifts.empty() || !exported_.empty();
  StorageSearch search;
  search.wants = [this](const StorageField& field) { return is_watched(field); };
  search.skips = [&](const Container& container) {
    if (lists_everything || container.count <= kLargeContainer) return false;
    skipped_.push_back({container.bytes.data(), std::string(container.bytes), container.count});
    return true;
  };
  search.run(object);
  before_ = std::move(search.blocks);
  unsearchable_ = std::move(search.unsearchable);
  sort_by_address(before_);
  if (!contract.shifts.empty()) remember_shiftable_elements();
}

bool StorageWatch::is_watched(const StorageField& field) const {
  return contract_->fields.empty() || share_a_name(field.names, contract_->fields);
}

void StorageWatch::refuse_if_needed() const {
  // Only a body shows that a call moves an array. Without one, that may be far from true.
  for (const Object* used : contract_->fields.empty() ? std::vector<Object*>() : objects_in_use()) {
    const OwnedBlock* block = used->is_borrowed() ? block_of(before_, used->memory()) : nullptr;
    if (block && block->info.kind == Block::Array) raise_in_use(used);
  }
  for (const Object* view : exported_) {
    if (!view->value) continue;
    Memory numbers(view->type()->run(Operation::Data, slot_of(view->value)).p, 1);
    const Contract* origin = view->contract();
    bool is_named = origin && !origin->fields.empty() &&
                    (contract_->fields.empty() || share_a_name(origin->fields, contract_->fields));
    if (is_named || block_of(before_, numbers)) raise_exported();
  }
}

void StorageWatch::remember_shiftable_elements() {
  for (Object* wrapper : all_borrowers(object_)) {
    const OwnedBlock* block = wrapper->is_borrowed() ? block_of(before_, wrapper->memory()) : nullptr;
    if (!block || !share_a_name(block->field->names, contract_->shifts)) continue;
    if (block->info.kind != Block::Array && block->info.kind != Block::Item) continue;
    OwnedBlock element = *block;
    element.memory = wrapper->memory();
    if (block->stride > 1) {
      std::size_t index = (element.memory.start - block->memory.start) / block->stride;
      element.memory = {block->memory.start + index * block->stride, block->stride};
    }
    if (block->memory.contains(element.memory)) {
      shiftable_.push_back({element, std::string(element.memory.start, element.memory.size)});
    }
  }
}

// This is asked only about a function that has never been seen to free an element.
bool StorageWatch::seems_to_have_lost_nothing(const Container& container) const {
  auto was = std::find_if(skipped_.begin(), skipped_.end(),
                          [&](const LargeContainer& large) { return large.address == container.bytes.data(); });
  if (was == skipped_.end()) return false;
  bool may_have_changed_inside = container.holds_containers && !contract_->fields.empty();
  return container.count > was->count || (container.bytes == was->bytes && !may_have_changed_inside);
}

std::vector<OwnedBlock> StorageWatch::lost_blocks(const std::vector<OwnedBlock>& after) const {
  std::vector<OwnedBlock> lost;
  for (const OwnedBlock& block : before_) {
    std::optional<std::size_t> left = bytes_left(block, after);
    if (left == block.memory.size) continue;
    lost.push_back(block);
    lost.back().memory = {block.memory.start + left.value_or(0), block.memory.size - left.value_or(0)};
  }
  sort_by_address(lost);
  std::vector<OwnedBlock> replaced;
  for (const auto& [element, bytes] : shiftable_) {
    if (block_of(lost, element.memory)) continue;
    if (bytes != std::string_view(element.memory.start, element.memory.size)) replaced.push_back(element);
  }
  lost.insert(lost.end(), replaced.begin(), replaced.end());
  sort_by_address(lost);
  return lost;
}

void StorageWatch::finish() {
  if (!object_->value) return;
  std::size_t skipped_again = 0;
  StorageSearch search;
  search.wants = [this](const StorageField& field) { return is_watched(field); };
  search.skips = [&](const Container& container) { return seems_to_have_lost_nothing(container) && ++skipped_again; };
  search.run(object_);
  // Another thread has started to use the object, so nothing can be learnt.
  if (search.unsearchable.size() > unsearchable_.size()) return;
  sort_by_address(search.blocks);

  Losses losses{lost_blocks(search.blocks), unsearchable_};
  losses.has_unlisted_blocks = skipped_again < skipped_.size();
  contract_->frees_elements |= losses.has_unlisted_blocks;
  for (const OwnedBlock& block : losses.blocks) {
    contract_->frees_elements |= block.info.kind != Block::Array && block.info.kind != Block::Pointer;
    if (losses.changed_fields.empty() || losses.changed_fields.back() != block.field) {
      losses.changed_fields.push_back(block.field);
    }
  }
  auto is_pointer = [](const OwnedBlock& block) { return block.info.kind == Block::Pointer; };
  losses.may_lose_nodes_unseen = object_->links().has_lent_iteration && !contract_->fields.empty() &&
                                 (!unsearchable_.empty() || std::any_of(before_.begin(), before_.end(), is_pointer));
  auto is_named = [](const StorageField* field) { return !field->names.empty(); };
  bool has_news = !losses.blocks.empty() || losses.has_unlisted_blocks || losses.may_lose_nodes_unseen ||
                  std::any_of(unsearchable_.begin(), unsearchable_.end(), is_named);
  if (!has_news || !may_affect_wrappers(object_, losses)) return;

  // An element may only have gone to another field.
  StorageSearch everything;
  everything.run(object_);
  sort_by_address(everything.blocks);
  losses.blocks = lost_blocks(everything.blocks);
  Blame blame(contract_);
  invalidate_lost(object_, losses, everything.blocks);
}

void SurroundingWatch::begin(Object* changed) {
  // A search of an object's storage does not go deeper than this.
  constexpr int kMostSteps = 12;
  Object* below = nullptr;
  for (int steps = 0; changed && changed->value && steps < kMostSteps; ++steps) {
    if (changed->type()->has_storage && has_lent_from_storage(changed, below)) {
      watched_.push_back(share(changed->self()));
      watches_.emplace_back(changed, any_change());
    }
    below = std::exchange(changed, changed->is_borrowed() ? changed->owner() : nullptr);
  }
}

void SurroundingWatch::finish() {
  for (auto watch = watches_.rbegin(); watch != watches_.rend(); ++watch) watch->finish();
}

}  // namespace bwrt
