// The tree of borrowers. A borrower keeps its owner alive, and an owner can find its borrowers to invalidate them.
#pragma once

#include "objects/object.h"

namespace bwrt {

// Freeing and invalidating recurse through the tree. So a borrower that would be deeper than this becomes a sibling
// of its lender instead.
constexpr int kMaxBorrowDepth = 48;

// Records that `borrower` points into `lender`.
void lend(Object* lender, Object* borrower);

// Undoes lend(), which may free the owner.
void leave_owner(Object* object);

// Makes it a borrower of `owner` from now on, unless that is borrowed from it.
void change_owner(Object* object, Object* owner);

// The top of the object's tree, which may be itself.
Object* root_of(Object* object);

}  // namespace bwrt
