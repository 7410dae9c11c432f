// Ending the life of a wrapper's value.
#pragma once

#include "objects/object.h"

namespace bwrt {

// Empties the wrapper, and destroys the value if nothing else owns it. The wrapper then raises for the reason `state`.
void destroy_value(Object* object, ObjectState state);

// Destroys the value, and then lets go of all that the wrapper refers to.
void finalize(Object* object);

// What `close()` does in Python. If C++ may still use the value, it is destroyed only with its wrapper.
void close_object(Object* object);

// What frees a borrowed value whose ownership is open. Null if it is known to be C++'s.
Deleter open_deleter(const Object* object);

// What `module.delete` does. A borrowed value must have an open_deleter().
void delete_object(Object* object);

}  // namespace bwrt
