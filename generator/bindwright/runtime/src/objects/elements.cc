#include "objects/elements.h"

#include <algorithm>

#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {

const Use& object_part(const Type& container) {
  const Use& element = element_of(container);
  return element.kind == TableKind::Unique ? element.type->parts[0] : element;
}

std::vector<void*> element_objects(const Type& container, void* value) {
  std::vector<void*> found;
  const Use& element = element_of(container);
  TableKind kind = object_part(container).kind;
  if (container.kind == TableKind::Set || (kind != TableKind::Class && !is_container(kind))) return found;
  walk(container, value, [&](int part, Slot item) {
    if (&container.parts[part] != &element) return;
    found.push_back(element.kind == TableKind::Unique ? element.type->run(Operation::Get, item).p : item.p);
  });
  return found;
}

Memory elements_of(const Type& container, void* value) {
  const Use& element = container.parts[0];
  std::size_t size = element.is(UseFlag::Ptr) ? sizeof(void*) : std::max<std::size_t>(element.type->size, 1);
  std::size_t count = container.run(Operation::Size, slot_of(value)).i;
  return {container.run(Operation::Data, slot_of(value)).p, count * size};
}

}  // namespace bwrt
