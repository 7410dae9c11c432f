// A callback's arguments are on loan: C++ may free them as soon as it returns. Their wrappers then raise, but an array
// cannot. So an array never keeps memory that is on loan.
//
// A writable std::vector gives its block to the array if that outlives the callback, and C++ gets a copy. Any other
// numbers are copied when the array is made, and what is written to the copy goes back when the callback returns.
#pragma once

#include "objects/object.h"

namespace bwrt {

// The address at which a buffer may use the view's numbers.
void* numbers_to_export(Object* view);

// Invalidates the argument and all that is borrowed from it, apart from the views that are exported.
void end_loan(Object* argument);

}  // namespace bwrt
