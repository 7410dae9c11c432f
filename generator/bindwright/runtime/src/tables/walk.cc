#include "tables/walk.h"

namespace bwrt {

bool visit(Slot* slots, int part) {
  auto* walker = static_cast<Walker*>(slots[3].p);
  return walker->on_part(walker->context, part, slots[0]);
}

}  // namespace bwrt
