// The runtime's mutable state that is in no wrapper. The GIL guards it all.
//
// Each generated module has its own copy of the runtime's code. Any of them may be given another's objects, so they
// share one `process`. Those that import each other also share one `activity`.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <tuple>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "objects/object.h"
#include "python/api.h"
#include "python/calls_under_way.h"

namespace bwrt {

// What C++ and Python are doing to each other at this moment. Most calls find these counts at zero, and skip work.
struct Activity {
  int live_callbacks = 0;       // Python callables and overrides that C++ can reach
  int unfinished_calls = 0;     // C++ calls that have released the GIL or called back, so that Python runs meanwhile
  int running_callbacks = 0;    // how many of those called back
  int running_destructors = 0;  // on all threads, so that most callbacks need not read `in_destructor`
  bool starts_threads = false;  // one of the libraries does
  std::vector<Activity**> modules;  // the `activity` of each module that shares this
};
inline Activity* activity = nullptr;

struct ThreadState {
  bool in_destructor;  // of C++, into which no callback may throw
  // The virtual call that BaseCall has announced.
  const Object* base_call_object;
  PyObject* base_call_name;
};

// objects/addresses.h
struct AddressTable {
  std::vector<AddressEntry*> chains = std::vector<AddressEntry*>(256);
  int unused_hash_bits = 64 - 8;
  std::size_t count = 0;
};

// objects/rooms.h
struct RoomMap {
  std::unordered_map<std::uintptr_t, std::uint64_t*> regions;
  struct Recent {
    std::uintptr_t region;
    std::uint64_t* bits;
  } recent[64] = {};
  std::atomic<Object*> abandoned{nullptr};
};

// lifetimes/pins.h
struct Pin {
  Memory target;
  std::weak_ptr<Object*> keeper;
};
struct Pins {
  // By the address of the target or of a container that it is in, and then by the target and the keeper.
  std::map<std::tuple<const char*, const char*, Object*>, Pin> by_address;
  std::size_t next_sweep = 0;
};

// lifetimes/callback_holders.h
struct CallbackHolders {
  std::size_t users = 0;
  std::vector<const void*> addresses;
};

struct Process {
  PyTypeObject* metaclass = nullptr;
  CallsUnderWay calls;
  ThreadState& (*thread_state)() = nullptr;
  std::unordered_map<std::string, Activity**> activities;  // by the name of the module
  AddressTable addresses;
  RoomMap rooms;
  Pins pins;
  std::unordered_map<PyObject*, CallbackHolders> callback_holders;
  std::unordered_set<Object*> exported_views;  // whose memory a memoryview or an array uses
  KeptStore kept_forever;  // what C++ stored in something that Python does not own, and so cannot see the end of
  PyObject* lazy_iterations = nullptr;  // a list; _views.py says what is in it
  const Contract* blamed = nullptr;     // see Blame
  int base_calls = 0;                   // on all threads, so that most overrides need not read their thread's state
  std::uint32_t graph_version = 1;      // changes whenever a wrapper starts to keep another, or gets a new owner
};
inline Process* process = nullptr;

// The type of every bound class: `process->metaclass`, which the fast path reads from here.
inline PyTypeObject* metaclass = nullptr;

// Uses the Process in `shared`, which is null if this is the first generated module.
void join_process(void*& shared);

// Gives this module its `activity`. `imports` has the names of the modules that it imports.
void join_activity(PyObject* imports);

}  // namespace bwrt
