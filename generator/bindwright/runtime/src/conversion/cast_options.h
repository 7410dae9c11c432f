// The terms on which a C++ value is given to Python.
#pragma once

#include <cstdint>
#include <vector>

#include "objects/object.h"
#include "python/reference.h"

namespace bwrt {

enum class CastPolicy : std::uint8_t {
  Take,  // it is on the heap, and Python's to delete
  Move,  // it is about to go, and may be moved from
  Copy,
  Borrow,  // it stays where it is, and Python gets a view
};

struct CastOptions {
  CastPolicy policy = CastPolicy::Borrow;
  bool read_only = false;
  bool bytes = false;                         // strings become bytes
  bool text_keys = false;                     // ... but not the keys of a mapping
  bool is_replaceable = false;                // see Object::is_replaceable
  bool needs_only_pointees = false;           // of the lender: what that keeps and is borrowed from
  bool depends = false;                       // it needs the lender and the sources, even if its type shows no pointer
  Object* lender = nullptr;                   // the object that the value came from, and may point into
  const std::vector<Ref>* sources = nullptr;  // the arguments that it may point into
  std::vector<Ref>* new_borrowers = nullptr;  // if set, takes each new borrowed wrapper

  bool may_move() const { return policy == CastPolicy::Take || policy == CastPolicy::Move; }
};

}  // namespace bwrt
