// The tree of borrowers. A borrower keeps its owner alive, and an owner can find its borrowers to invalidate them.
// A tree may be of any depth, so nothing that goes through one recurses.
#pragma once

#include <cstdint>
#include <vector>

#include "objects/object.h"

namespace bwrt {

// A long walk from object to object must not hold every step. So from this depth on, a borrower whose lender cannot
// free it becomes a borrower of something further up.
constexpr std::uint32_t kDepthOfLongWalk = 48;

// Records that `borrower`, which has its value already, points into `lender`.
void lend(Object* lender, Object* borrower);

// Undoes lend(), which may free the owner.
void leave_owner(Object* object);

// Makes it a borrower of `owner` from now on, unless that is borrowed from it.
void change_owner(Object* object, Object* owner);

// The top of the object's tree, which may be itself.
inline Object* root_of(Object* object) { return object->links().root ? object->links().root : object; }

// Those that have a value.
std::vector<Object*> borrowers_of(const Object* lender);

// Adds those and theirs in turn, each after its owner.
void add_descendants(const Object* lender, std::vector<Object*>& found);

// Whether `part` is always there, at the same place, for as long as `whole` is.
bool is_member_of(const Object* part, const Object* whole);

// Whether the objects that it lends are its own elements.
bool stores_elements(const Object* container);

}  // namespace bwrt
