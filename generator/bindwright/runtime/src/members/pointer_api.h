// The Pointer API, which gives classes the methods of JavaCPP's Pointer. _pointer.py builds them on primitives here.
#pragma once

#include "tables/type.h"

namespace bwrt {

// Adds `Pointer` to the package. Must run before the others.
void add_pointer_class();

// The class's own members are added after these, so one of the same name wins.
void add_pointer_methods(Type& type);

// Adds `size`, `push_back` and so on to the class of a sequence.
void add_vector_methods(Type& type);

}  // namespace bwrt
