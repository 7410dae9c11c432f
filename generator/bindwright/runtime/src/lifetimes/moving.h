// Finding out which elements a call really moved or freed, by comparing an object's storage before and after it.
#pragma once

#include <string>
#include <vector>

#include "lifetimes/storage.h"
#include "objects/object.h"
#include "python/reference.h"
#include "tables/contract.h"

namespace bwrt {

// If so, there is no wrapper that a change to the object could leave dangling.
bool has_lent_nothing(const Object* object);

class StorageWatch {
 public:
  // Before the call.
  StorageWatch(Object* object, Contract& contract);

  // Raises if NumPy, or another call that is under way, uses memory that may move.
  void refuse_if_needed() const;

  // After the call, even if it threw. Invalidates the wrappers of what moved or went.
  void finish();

  const Object* object() const { return object_; }

 private:
  // A container whose elements were not listed, so that adding to it costs the same however large it is.
  struct LargeContainer {
    const char* address;
    std::string bytes;
    std::size_t count;
  };
  // An element that has a wrapper, and that the call may replace with another.
  struct ShiftableElement {
    OwnedBlock block;
    std::string bytes;
  };

  bool is_watched(const StorageField& field) const;
  bool seems_to_have_lost_nothing(const Container& container) const;
  void remember_shiftable_elements();
  std::vector<OwnedBlock> lost_blocks(const std::vector<OwnedBlock>& after) const;

  Object* object_;
  Contract* contract_;
  std::vector<Object*> exported_;   // the views that may be over its storage
  std::vector<OwnedBlock> before_;  // sorted
  std::vector<const StorageField*> unsearchable_;
  std::vector<LargeContainer> skipped_;
  std::vector<ShiftableElement> shiftable_;
};

// For a change to a field or a view, made other than through a method of the object that has it. That object, and
// those around it, may have lent references and spans into the memory that changes.
class SurroundingWatch {
 public:
  void begin(Object* changed);
  void finish();

 private:
  std::vector<StorageWatch> watches_;
  std::vector<Ref> watched_;
};

}  // namespace bwrt
