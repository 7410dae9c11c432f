// Searching a C++ object for the memory that its fields own, and for the addresses that it holds.
#pragma once

#include <bindwright/table.h>

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "objects/memory.h"
#include "objects/object.h"
#include "tables/type.h"

namespace bwrt {

struct OwnedBlock {
  Memory memory;
  std::size_t stride;  // the size of one element; 1 if that is not known
  BlockInfo info;
  const StorageField* field;
  std::weak_ptr<const void> sharers;  // of a Shared block
};

// A container that a search is about to go through.
struct Container {
  std::string_view bytes;  // its own, not its elements'
  std::size_t count;
  bool holds_containers;
};

struct StorageSearch {
  // Adds to the results.
  void run(const Object* object);

  std::function<bool(const StorageField&)> wants;  // if not set, every field is wanted
  std::function<bool(const Container&)> skips;     // if not set, none is skipped

  std::vector<OwnedBlock> blocks;
  std::vector<const StorageField*> unsearchable;  // of those that were wanted
  const StorageField* current_field = nullptr;
};

// Any word may be a pointer. So this can find an address that is not in use, but misses none that is.
class HeldAddresses {
 public:
  // Those in the object itself, and in the memory that it owns.
  // `ignores_word`, if it is set, says by its address that a word is not to be read.
  explicit HeldAddresses(const Object* object, const std::function<bool(const void*)>& ignores_word = nullptr);
  explicit HeldAddresses(Memory memory);

  bool any_in(Memory memory) const;
  // False if a field that can hold pointers could not be searched.
  bool is_complete() const { return is_complete_; }
  std::size_t count() const { return sorted_.size(); }

 private:
  void read(Memory memory, const std::function<bool(const void*)>& ignores_word = nullptr);

  std::vector<const char*> sorted_;
  bool is_complete_ = true;
};

}  // namespace bwrt
