// The parts of a wrapper that few objects need.
#pragma once

#include <bindwright/table.h>

#include <memory>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "objects/memory.h"
#include "python/api.h"
#include "python/reference.h"

namespace bwrt {

struct Type;

// A Python object that is kept alive because C++ may have stored a pointer into it.
struct KeptObject {
  // If it was assigned to a field: that field's setter, and the C++ object that has the field. If it was an
  // argument: a tag for how it is held, and the keeper's C++ object. Otherwise null.
  const void* field;
  const void* field_owner;
  PyObject* python;               // a strong reference
  Memory argument = {};           // what C++ was given of it
  mutable std::size_t times = 1;  // that it was kept, less those that were undone
  Memory assigned = {};           // what a field was pointed at

  bool operator<(const KeptObject& other) const {
    return std::tie(field, field_owner, argument.start, python) <
           std::tie(other.field, other.field_owner, other.argument.start, other.python);
  }
};
using KeptObjects = std::set<KeptObject>;

// All that one tree of borrowers keeps.
struct KeptStore {
  KeptObjects objects;
  std::vector<KeptObject> undone;  // of `objects`, those that wait for C++ to return before they go
  // How long until the next search. Additions count apart, so that many of them do not delay a `clear()`.
  std::size_t additions_to_skip = 0, other_calls_to_skip = 0;
  std::size_t kept_on_open_facts = 0;
  PyObject* callback_results = nullptr;  // a dict among `objects`; callbacks/results.h says what is in it
};

// The C++ array that a wrapper points into, for the Pointer API. The three numbers count elements.
struct NativeArray {
  char* first;
  std::size_t position, limit, capacity;
};

// A copy of numbers that C++ has only lent. lifetimes/loans.h says why there is one.
struct Mirror {
  Ref view;
  char *original, *copy;
  std::string as_copied;
};

struct Extra {
  KeptStore kept;
  Overrider* overrider = nullptr;  // set for an object of a Python subclass, for as long as its `bw_object` is
  void* smart_pointer = nullptr;   // the unique_ptr that owns the value, if it has its own deleter
  Type* smart_pointer_type = nullptr;
  std::shared_ptr<void> deferred;      // owns a value that was closed while C++ could still reach it
  std::shared_ptr<Object*> as_keeper;  // pins refer to this weakly, and so see the wrapper go
  std::vector<Mirror> mirrors;
  NativeArray array{};
};

}  // namespace bwrt
