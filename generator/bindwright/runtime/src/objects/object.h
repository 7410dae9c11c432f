// What the runtime knows about one wrapper: a Python object that stands for a C++ object.
#pragma once

#include <bindwright/table.h>

#include <cstdint>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include "python/api.h"
#include "tables/type.h"
#include "objects/memory.h"

namespace bwrt {

enum class Ownership : std::uint8_t {
  Borrowed,   // something else decides when it is destroyed
  Owned,      // Python deletes it, and may hand it over to C++
  Shared,     // through a shared_ptr that C++ made
  GivenAway,  // an object of a Python subclass that C++ now owns, along with a reference to the wrapper
};

enum class ObjectState : std::uint8_t {
  Uninitialised,  // __init__ has not run; this is zero, as a new wrapper's memory is
  Alive,
  Moved,  // C++ took it
  Closed,
  Invalidated,  // its memory may have been freed or reused
};

// A Python object that is kept alive because C++ may have stored a pointer into it.
struct KeptObject {
  // If it was assigned to a field: that field's setter, and the C++ object that has the field. If it was an
  // argument: a tag for how it is held, and the keeper's C++ object. Otherwise null.
  const void* field;
  const void* field_owner;
  PyObject* python;               // a strong reference
  Memory argument = {};           // what C++ was given of it
  mutable std::size_t times = 1;  // that it was kept, less those that were undone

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
};

// The C++ array that a wrapper points into, for the Pointer API. The three numbers count elements.
struct NativeArray {
  char* first;
  std::size_t position, limit, capacity;
};

// What few objects need, so it is allocated on first use.
struct Extra {
  KeptStore kept;
  Overrider* overrider = nullptr;  // set for an object of a Python subclass, for as long as its `bw_object` is
  void* smart_pointer = nullptr;   // the unique_ptr that owns the value, if it has its own deleter
  Type* smart_pointer_type = nullptr;
  std::shared_ptr<void> deferred;  // owns a value that was closed while C++ could still reach it
  NativeArray array{};
};

// This lives in pybind11's value-and-holder block, because a larger instance would break multiple inheritance.
// pybind11 reads the first two members as its own, and takes the rest for a part of the holder.
struct Object {
  void* value;      // the C++ object; null unless `state` is Alive
  void* holder[4];  // a pybind11::smart_holder
  PyObject* self;   // the wrapper; not a reference
  Type* type;
  void* registry_entry;  // its place in pybind11's registry of instances, while it has a value

  // A new wrapper has everything from here on set to zero.

  // Borrowing makes a tree. Each borrower has a strong reference to its owner, and is in that owner's linked list.
  Object* owner;
  Object *first_borrower, *next_borrower, *previous_borrower;
  Extra* extra;
  // While it has a value: the contract of the result that it came as. Afterwards: that of the call that ended it.
  const Contract* contract;
  std::uint32_t cpp_users;         // how many keepers and shared_ptrs can reach it from C++
  std::uint32_t shared_ptr_users;  // how many of those are shared_ptrs
  std::uint32_t buffer_exports;    // how many memoryviews and arrays use its memory
  std::uint8_t depth;              // how many owners there are above it
  Ownership ownership;
  ObjectState state;
  bool read_only : 1;
  bool gives_bytes : 1;         // the strings in this container become bytes
  bool gives_text_keys : 1;     // ... but not its keys
  bool is_replaceable : 1;      // it is in an optional, variant or unique_ptr, so a change to its owner may destroy it
  bool has_lent_iteration : 1;  // at some time

  Extra& ensure_extra() {
    if (!extra) extra = new Extra;
    return *extra;
  }
  bool keeps_any() const { return extra && !extra->kept.objects.empty(); }
  Overrider* overrider() const { return extra ? extra->overrider : nullptr; }
  // Whether the address is inside the value's own bytes.
  bool contains(const void* address) const {
    auto* start = static_cast<const char*>(value);
    return address >= start && address < start + type->size;
  }
  Memory memory() const { return {value, type->size ? type->size : 1}; }
  bool is_provisionally_owned() const {
    return contract && ownership == Ownership::Owned && contract->flags.has_any(UseFlag::Provisional);
  }
  bool is_borrowed() const { return ownership == Ownership::Borrowed; }
  // A wrapper can still be found by address while it is deallocated, and must not be revived then.
  bool is_being_freed() const { return Py_REFCNT(self) == 0; }
};

// The start of a pybind11 instance, repeated here so that the fast path need not include pybind11.
struct InstanceHead {
  PyObject head;
  void* layout[2];  // the first points to the value-and-holder block
  Object* object;   // a word that pybind11 leaves unused under smart_holder
};

// The Object of an instance of a bound class. Null if the class is hand-written, or has several C++ bases.
inline Object* sole_object(PyObject* instance) {
  auto* head = reinterpret_cast<InstanceHead*>(instance);
  // A hand-written subclass with another kind of holder keeps part of that here.
  return head->object == head->layout[0] ? head->object : nullptr;
}

// Raises the ValueError that says what became of the value.
[[noreturn]] void raise_unusable(const Object* object);

// The value, which is never null.
inline void* usable(const Object* object) {
  if (!object->value) raise_unusable(object);
  return object->value;
}

// A wrapper is shown to the garbage collector only once it refers to other objects.
inline void track(Object* object) {
  if (!PyObject_GC_IsTracked(object->self)) PyObject_GC_Track(object->self);
}

}  // namespace bwrt
