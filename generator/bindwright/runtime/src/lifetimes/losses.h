// Given what a call took out of an object's storage, this finds the wrappers that now dangle.
#pragma once

#include <vector>

#include "lifetimes/storage.h"
#include "objects/memory.h"
#include "objects/object.h"

namespace bwrt {

void sort_by_address(std::vector<OwnedBlock>& blocks);

// A block that `memory` lies in, or null. `blocks` are sorted.
const OwnedBlock* block_of(const std::vector<OwnedBlock>& blocks, Memory memory);

// What a wrapper refers to: for a span that is its elements.
Memory memory_behind(const Object* wrapper);

// All that is borrowed from the object, directly or not, through any of its wrappers.
std::vector<Object*> all_borrowers(Object* object);

struct Losses {
  std::vector<OwnedBlock> blocks;                   // sorted
  std::vector<const StorageField*> changed_fields;  // what they own beyond their blocks may have gone too
  bool has_unlisted_blocks = false;                 // a container that was not listed beforehand may have lost some
  bool may_lose_nodes_unseen = false;               // the call frees storage that no search can see
};

// Whether it is worth listing all that is left.
bool may_affect_wrappers(Object* object, const Losses& losses);

// `remaining` is all of the object's storage now, sorted.
void invalidate_lost(Object* object, const Losses& losses, const std::vector<OwnedBlock>& remaining);

}  // namespace bwrt
