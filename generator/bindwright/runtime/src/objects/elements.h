// Where the elements of a container are.
#pragma once

#include <vector>

#include "objects/memory.h"
#include "tables/type.h"
#include "tables/use.h"

namespace bwrt {

// Of a mapping, this is the value.
inline const Use& element_of(const Type& container) {
  return container.parts[container.kind == TableKind::Mapping ? 1 : 0];
}

// What the wrapper of an element stands for: the element itself, or what its smart pointer owns.
const Use& object_part(const Type& container);

// The address of each of those, in order. It is empty if the elements are converted, and so have no wrappers.
std::vector<void*> element_objects(const Type& container, void* value);

// The elements of a container that has them side by side.
Memory elements_of(const Type& container, void* value);

}  // namespace bwrt
