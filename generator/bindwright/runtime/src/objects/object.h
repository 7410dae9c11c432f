// What the runtime knows about one wrapper: a Python object that stands for a C++ object.
//
// A wrapper is a pybind11 instance, and its Object is what pybind11 takes for its value and holder. There are three
// layouts. The first two are *embedded*: one block of memory, for an instance of the bound class itself.
//
//   with a room      [instance][Object][the C++ value]      Python made the value, and C++ never frees it
//   without one      [instance][Object][Links]              the value is borrowed, or is on the heap
//   made by pybind11 [instance] -> [Object][Links]          a Python subclass, or a hand-written module's result
//
// Invariants, which objects/invariants.cc checks in a sanitized build:
//
// 1. A wrapper has a value only while it is Alive, and its holder then points to that value. (A hand-written module
//    that takes the value clears both, and leaves the state.)
// 2. A wrapper with a value can be found by that address: through its room, or else through its address entry.
// 3. A borrowed value has no control block. Nor has one in a room, until it is first shared.
// 4. Borrowers form trees. Each is in its owner's list, has a reference to its owner, is one deeper than its owner,
//    and has the same root.
// 5. A wrapper that is GivenAway has an overrider, and an overrider points back to its wrapper.
// 6. A wrapper whose memory is exported has a value.
// 7. The Links that wrappers share are never written.
#pragma once

#include <bindwright/table.h>

#include <atomic>
#include <cstdint>
#include <memory>
#include <typeinfo>

#include "objects/extra.h"
#include "objects/memory.h"
#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

enum class Ownership : std::uint8_t {
  Borrowed,   // something else decides when it is destroyed
  Owned,      // Python destroys it, and may hand it over to C++
  Shared,     // through a shared_ptr that C++ made
  GivenAway,  // an object of a Python subclass that C++ now owns, along with a reference to the wrapper
};

enum class ObjectState : std::uint8_t {
  Uninitialised,  // __init__ has not run; this is zero, as a new wrapper's memory is
  Alive,
  Moved,  // C++ took it
  Closed,
  Invalidated,  // its memory may have been freed or reused
  Abandoned,    // a fatal error of the library left it half changed
};

// A node in one chain of the address table.
struct AddressEntry {
  const void* address;  // null while it is in no chain
  Object* object;
  AddressEntry *next, **link_to_this;
};

// How a wrapper is related to others. One with a room shares its class's empty Links until it first needs its own.
struct Links {
  Type* type;
  PyObject* self;  // the wrapper; not a reference
  AddressEntry address_entry;
  void* pybind11_entry;  // its place in pybind11's registry of instances, if it has one

  Object *owner, *root;  // both null at the top of a tree
  Object *first_borrower, *next_borrower, *previous_borrower;
  Extra* extra;
  // While it has a value: the contract of the result that it came as. Afterwards: that of the call that ended it.
  const Contract* contract;
  std::uint32_t depth;             // how many owners there are above it
  std::uint32_t cpp_users;         // how many keepers and shared_ptrs can reach it from C++
  std::uint32_t shared_ptr_users;  // how many of those are shared_ptrs
  std::uint32_t buffer_exports;    // how many memoryviews and arrays use its memory
  std::uint32_t searched_at;       // the `graph_version` for which `is_on_cycle` is known
  bool is_on_cycle;
  bool has_lent_iteration;   // at some time
  bool has_lent_to_sibling;  // at some time: what it lent was made a borrower of its owner
  bool keeps_itself;         // see lifetimes/self_sharing.h
};

// A pybind11 instance, repeated here so that most of the runtime need not include pybind11.
struct Instance {
  PyObject head;
  Object* first_object;  // the value-and-holder block
  std::uint8_t* status;  // pybind11's flags for each Object
  Links* links;          // of an embedded Object; pybind11 leaves this word unused under smart_holder
  PyObject* weak_references;
  bool owned : 1, simple_layout : 1, simple_holder_constructed : 1, simple_instance_registered : 1;
  bool has_patients : 1, is_alias : 1;
  bool : 0;
  // These are in pybind11's padding, which it leaves zero.
  bool has_sole_object;  // it has one C++ base, and that is ours
  bool lacks_gc_header;  // it can be in no cycle
  bool has_room;
};

struct Object {
  void* value;  // the C++ object; null unless `state` is Alive

  // A pybind11::smart_holder.
  const std::type_info* deleter_type;
  std::shared_ptr<void> holder;
  bool has_no_deleter : 1, has_default_deleter : 1, has_external_owner : 1, is_populated : 1, is_disowned : 1;
  bool : 0;

  // The rest is in the holder's padding.
  Ownership ownership;
  ObjectState state;
  std::uint8_t status;                   // what the instance's `status` points to, if this is embedded
  std::atomic<std::uint8_t> room_users;  // see objects/rooms.h
  bool is_embedded;
  bool shares_links;
  bool read_only : 1;
  bool gives_bytes : 1;      // the strings in this container become bytes
  bool gives_text_keys : 1;  // ... but not its keys
  bool is_replaceable : 1;   // it is in an optional, variant or unique_ptr, so a change to its owner may destroy it
  bool is_on_loan : 1;       // it is a callback's argument, and good only until that returns

  BW_INLINE Instance* instance() const {
    return reinterpret_cast<Instance*>(is_embedded ? address_at(-sizeof(Instance)) : links().self);
  }
  BW_INLINE PyObject* self() const { return &instance()->head; }
  BW_INLINE const Links& links() const {
    return is_embedded ? *static_cast<Instance*>(address_at(-sizeof(Instance)))->links : *static_cast<Links*>(room());
  }
  BW_INLINE Links& own_links() {
    if (!BW_LIKELY(!shares_links)) stop_sharing_links();
    return const_cast<Links&>(links());
  }
  // What follows the Object in memory.
  BW_INLINE void* room() const { return address_at(sizeof(Object)); }
  bool is_in_room() const { return value == room(); }

  BW_INLINE Type* type() const { return links().type; }
  Object* owner() const { return links().owner; }
  Object* first_borrower() const { return links().first_borrower; }
  Object* next_borrower() const { return links().next_borrower; }
  const Contract* contract() const { return links().contract; }
  Extra* extra() const { return links().extra; }
  Extra& ensure_extra() {
    if (!extra()) own_links().extra = new Extra;
    return *extra();
  }

  bool keeps_any() const { return extra() && !extra()->kept.objects.empty(); }
  Overrider* overrider() const { return extra() ? extra()->overrider : nullptr; }
  // Whether the address is inside the value's own bytes.
  bool contains(const void* address) const { return Memory(value, type()->size).contains(address); }
  Memory memory() const { return {value, type()->size ? type()->size : 1}; }
  bool is_provisionally_owned() const {
    return contract() && ownership == Ownership::Owned && contract()->flags.has_any(UseFlag::Provisional);
  }
  bool is_borrowed() const { return ownership == Ownership::Borrowed; }
  // A wrapper can still be found by address while it is deallocated, and must not be revived then.
  bool is_being_freed() const { return Py_REFCNT(self()) == 0; }

 private:
  BW_INLINE void* address_at(std::size_t offset) const {
    return reinterpret_cast<void*>(reinterpret_cast<std::uintptr_t>(this) + offset);
  }
  void stop_sharing_links();
};

BW_INLINE Instance* as_instance(PyObject* python) { return reinterpret_cast<Instance*>(python); }

// The Object of an instance of a bound class. Null if the class is hand-written, or has several C++ bases.
BW_INLINE Object* sole_object(PyObject* python) {
  return as_instance(python)->has_sole_object ? as_instance(python)->first_object : nullptr;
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
  bool is_hidden = !object->instance()->lacks_gc_header && !PyObject_GC_IsTracked(object->self());
  if (is_hidden) PyObject_GC_Track(object->self());
}

}  // namespace bwrt
