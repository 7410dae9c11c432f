#include "tables/walk.h"

namespace bwrt {

void visit(Slot* slots, int part) {
  auto* walker = static_cast<Walker*>(slots[3].p);
  walker->on_part(walker->context, part, slots[0]);
}

}  // namespace bwrt
