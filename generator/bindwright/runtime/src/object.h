// The object model: who owns a C++ object, who borrowed it, and what it keeps alive.
#pragma once

#include <algorithm>
#include <iterator>
#include <set>
#include <tuple>

#include "types.h"

namespace bwrt {

enum class Ownership : std::uint8_t {
  Borrowed,
  Owned,     // Python deletes it, and may hand it over
  Shared,    // through a shared_ptr that C++ made
  GivenAway  // a Python subclass's object that C++ now owns
};

enum class Fate : std::uint8_t { Unborn, Alive, Moved, Closed, Expired };

// (field, the object that has the field, what is kept). The first two are null outside fields.
using Kept = std::set<std::tuple<const void*, const void*, PyObject*>>;

struct NativeArray {
  char* first;
  std::size_t position, limit, capacity;
};

// What few objects need.
struct Extra {
  Kept kept;
  Overrider* overrider = nullptr;
  void* smart_pointer = nullptr;  // the unique_ptr that owns the value, if it has its own deleter
  Type* smart_pointer_type = nullptr;
  std::shared_ptr<void> deferred;  // closed while C++ could still reach it
  NativeArray array{};
};

// Lives in pybind11's value-and-holder block, whose first two members it repeats.
struct Object {
  void* value;  // null unless `fate` is Alive
  void* holder[4];
  PyObject* self;
  Type* type;
  void* registry_entry;
  Object* owner;  // a strong reference
  Object *first_lent, *next_lent, *previous_lent;
  Extra* extra;
  std::uint32_t pins;     // keepers and shared_ptrs that reach it from C++
  std::uint32_t shares;   // just the shared_ptrs
  std::uint32_t exports;  // buffers over its memory
  std::uint8_t depth;
  Ownership ownership;
  Fate fate;
  bool read_only : 1;
  bool gives_bytes : 1;
  bool gives_text_keys : 1;
  bool fragile : 1;  // inside an optional or variant, so assigning to the owner may destroy it

  Extra& more() { return extra ? *extra : *(extra = new Extra); }
  bool keeps_any() const { return extra && !extra->kept.empty(); }
  Overrider* overrider() const { return extra ? extra->overrider : nullptr; }
};

// The start of a pybind11 instance. pybind11 leaves `object` unused under smart_holder.
struct InstanceHead {
  PyObject_HEAD void* layout[2];
  Object* object;  // null if the instance is of a hand-written class, or has several C++ bases
};

inline Object* sole_object(PyObject* instance) {
  auto* head = reinterpret_cast<InstanceHead*>(instance);
  // A hand-written subclass with another kind of holder keeps part of that here.
  return head->object == head->layout[0] ? head->object : nullptr;
}

// interop_*.cc: all that touches pybind11's internals.
extern PyTypeObject* metaclass;
void register_class(Type& type, PyObject* scope, const char* name);
void register_enum(const Type& type);
void use_fast_construction(Type& type);
Type* type_of_class(PyObject* python);
PyObject* new_instance(PyTypeObject* type, PyObject*, PyObject*);
Object* new_wrapper(Type* type);
Object* find_object(PyObject* instance, const Type* type = nullptr);
void* foreign_pointer(PyObject* instance, Type* type);
void keep_in_foreign(PyObject* instance, PyObject* kept);
void hold_borrowed(Object* object, void* value);
void hold_owned(Object* object, void* value, void* payload, Deleter deleter);
void hold_shared(Object* object, void* value, const std::shared_ptr<void>& owner);
const std::shared_ptr<void>& held(Object* object);
bool can_hand_over(Object* object);
void set_deleting(Object* object, bool deleting);
std::shared_ptr<void> let_go(Object* object, Fate fate);
void drop_life_support(void* life_support);
bool restore_pybind11_error(std::exception& error);
// The wrappers of whatever is at `address`. At most `capacity` are written; all are counted.
std::size_t wrappers_at(const void* address, Object** found, std::size_t capacity);

// The first few of them, with nothing allocated.
class FewWrappers {
 public:
  explicit FewWrappers(const void* address) : count_(std::min(wrappers_at(address, found_, kMost), kMost)) {}
  auto begin() const { return std::make_reverse_iterator(found_ + count_); }
  auto end() const { return std::make_reverse_iterator(found_ + 0); }

 private:
  static constexpr std::size_t kMost = 8;
  Object* found_[kMost];
  std::size_t count_;
};

// object.cc
[[noreturn]] void raise_unusable(const Object* object);
void* upcast_slowly(Type* from, void* value, Type* to);
void adopt(Object* object, void* value, Deleter deleter = nullptr);
void destroy_value(Object* object, Fate fate);
void finalize(Object* object);
void close(Object* object);
void hand_over(Object* object);
std::shared_ptr<void> share_with_cpp(Object* object);
extern int live_callbacks;  // Python callables and overrides that C++ can reach
extern int destructors_running;
extern thread_local bool in_destructor;  // so that no callback throws
extern int calls_away;                   // C++ calls that have let Python run meanwhile

// The deleter of a shared_ptr through which C++ keeps a Python object, and so its C++ object, alive.
struct ReleaseWrapper {
  void operator()(void*) const;
  Object* object;
};

inline void* upcast(Type* from, void* value, Type* to) {
  if (BW_LIKELY(from == to)) return value;
  for (const Ancestor& ancestor : from->ancestors) {
    if (ancestor.type == to) return static_cast<char*>(value) + ancestor.offset;
  }
  return upcast_slowly(from, value, to);
}

inline void* usable(const Object* object) {
  if (!object->value) raise_unusable(object);
  return object->value;
}

// Lets other threads run Python while C++ works.
class Unlocked {
 public:
  explicit Unlocked(bool wanted) : state_(wanted ? (++calls_away, PyEval_SaveThread()) : nullptr) {}
  Unlocked(const Unlocked&) = delete;
  ~Unlocked() {
    if (!state_) return;
    acquire_or_hang([this] { PyEval_RestoreThread(state_); });
    --calls_away;
  }

 private:
  PyThreadState* state_;
};

// A call might wait for a thread that is itself waiting to call Python.
inline bool may_deadlock() { return live_callbacks && (module_flags & kThreads); }

// lifetime.cc
constexpr int kDeepest = 48;  // beyond this depth, borrowers become siblings
void lend(Object* lender, Object* borrower);
void leave_owner(Object* object);
Object* root_of(Object* object);
void hold(Object* holder, PyObject* kept);
void keep(Object* keeper, PyObject* kept, const void* field = nullptr);
std::vector<Ref> forget_field(Object* keeper, const void* field);
void collect_kept(Object* source, std::vector<Ref>& sources);
void bequeath_kept(Object* object);
void release_kept(Object* object);

// cycles.cc
void track(Object* object);
int traverse_held(Object* object, visitproc visit, void* arg);
void close_if_on_cycle(PyObject* instance);
void break_cycle(Object* object);

// invalidation.cc
enum class Change { Overwritten, Moved, Destroyed };
std::vector<Object*> wrappers_of(const Type* type, const void* address);
void expire(Object* object);
void expire_lent(Object* object);
void recall(Object* object);
void refuse_if_exported(const Type* type, const void* address);
void invalidate(const Use& use, Slot value, Change change);
void invalidate_contents(const Use& use, Slot value);

}  // namespace bwrt
