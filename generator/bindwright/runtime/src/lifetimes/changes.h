// A change that Python itself makes to a field or a container. Unlike a call's, its effects are known exactly. So it
// is refused if it would pull memory from under C++ or NumPy, and each wrapper of what it removes lives on or raises.
#pragma once

#include <bindwright/table.h>

#include <vector>

#include "lifetimes/invalidation.h"
#include "lifetimes/moving.h"
#include "lifetimes/pins.h"
#include "objects/memory.h"
#include "objects/object.h"
#include "tables/contract.h"
#include "tables/use.h"

namespace bwrt {

// What is about to happen to a value.
enum class Fate {
  Overwritten,  // it is assigned to, and its wrapper takes the old value
  Erased,       // it goes, and its wrapper takes it
  Destroyed,    // it goes, and its wrapper raises
  Moved,        // it gets another address, but what it owns through a pointer does not
  Reordered,    // likewise, and the caller will make its wrappers follow
};

// Describe the change with add(). Then call begin(), make the change, and call finish().
class Change {
 public:
  // `changed` is the view, or the object that has the field. It is null for a static variable.
  explicit Change(Object* changed) : changed_(changed) {}

  void add(const Use& use, Slot value, Fate fate);

  // For the elements or the alternatives of a value that itself stays.
  void add_parts(const Use& use, Slot value, Fate fate);

  // For wrappers whose values will not be where they are.
  void add_losses(const std::vector<Object*>& objects);

  // Says that a container grows or shrinks. With `frees_block` some of its own memory may go too.
  void add_resizing(const Type& type, void* container, bool frees_block);

  // Raises, and does nothing, if the change must not be made. Otherwise it detaches and invalidates wrappers.
  void begin();

  // Invalidates what the objects around the change had lent from the memory that has gone.
  void finish();

  // The wrappers that have taken an old value with them.
  const StrongReferences& detached() const { return detached_; }

 private:
  struct Detachment {
    Object* object;
    Fate fate;
    Slot unique;  // the unique_ptr that has the value, if any
    const Type* unique_type;
  };
  struct LostMemory {
    Memory memory;
    Reach reach;
  };

  void add_pointee(const Use& use, Slot value, Fate fate);
  void add_object(const Use& use, Slot value, Fate fate);
  void add_memory(Memory memory, Fate fate);
  void refuse_if_unsafe();
  void refuse_if_pinned();

  Object* changed_;
  std::vector<Detachment> detachments_;
  StrongReferences detached_, doomed_, reordered_;
  std::vector<std::pair<Object*, Object*>> strays_;  // each element's wrapper, and the view that is taking it along
  std::vector<LostMemory> lost_;                     // only while there are pins
  std::vector<Memory> rewritten_;                    // likewise: the pointers in this do not outlive the change
  bool frees_memory_ = false;
  SurroundingWatch watch_;
};

}  // namespace bwrt
