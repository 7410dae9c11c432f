// A type in one place: a parameter, a result or an element.
#pragma once

#include <bindwright/table.h>

#include "python/api.h"
#include "tables/flags.h"
#include "vocabulary.h"

namespace bwrt {

struct Contract;
struct Overload;
struct Type;

struct Use {
  TableKind kind = TableKind::Void;  // always `type->kind`; the copy saves the fast path a load
  int count_slot = 0;                // the slot of this buffer's count, or 0 if it has none
  UseFlags flags;
  Type* type = nullptr;
  PyObject* name = nullptr;           // of a parameter; interned
  PyObject* default_value = nullptr;  // if the default is a literal
  Overload* default_maker = nullptr;  // if C++ computes the default
  int arity = -1;                     // how many arguments C++ passes, if it is a callback
  std::size_t min_length = 0;         // the shortest buffer that will do
  Deleter deleter = nullptr;          // frees an owned result in place of the type's own destructor
  Thunk entry = nullptr;              // of a function pointer, in place of its type's own
  Contract* contract = nullptr;       // null if its flags say all that there is to say

  // Whether it has at least one of these flags.
  bool is(UseFlags any) const { return flags.has_any(any); }
  bool is_indirect() const { return is(UseFlag::Ref | UseFlag::Ptr); }
  // Whether the caller supplies this parameter, if only by leaving it to its default.
  bool is_passed() const { return !is(UseFlag::Out | UseFlag::Hidden); }
  bool is_output() const { return is(UseFlag::Out | UseFlag::InOut); }
};

}  // namespace bwrt
