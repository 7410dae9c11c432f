// All that an ordinary shard sees of the runtime. It includes neither Python nor pybind11.
#pragma once

#include <cstddef>
#include <initializer_list>
#include <new>
#include <typeinfo>

namespace bwrt {

// One argument or result. Numbers travel by value and everything else by address.
struct Slot {
  union {
    long long i;
    unsigned long long u;
    double d;
    void* p;
  };
  std::size_t n;  // the length of a string or buffer
};

// Slot 0 takes the result. On entry its `n` is the number of arguments that were given.
using Thunk = void (*)(Slot*);
using Deleter = void (*)(void*);
using Upcast = void* (*)(void*);

// One member of a type or namespace. docs/architecture.md gives the grammar of `spec`.
struct Entry {
  constexpr Entry(const char* spec = nullptr, Thunk thunk = nullptr) : spec(spec), thunk(thunk) {}
  constexpr Entry(const char* spec, Deleter deleter) : spec(spec), deleter(deleter) {}
  constexpr Entry(const char* spec, Upcast upcast) : spec(spec), upcast(upcast) {}
  constexpr Entry(const char* spec, std::size_t offset) : spec(spec), offset(offset) {}
  const char* spec;
  union {
    Thunk thunk;
    Deleter deleter;
    Upcast upcast;
    std::size_t offset;  // of a field that the runtime reads and writes by itself
  };
};

// Defined by the generated module.cc. Each shard is a null-terminated list of tables.
extern const Entry* const* const shards[];

// Stands in for a type that has no type_info of its own.
template <class T>
struct Tag {};

// Makes one word of any type, so that `*`, `&` or a name can follow it.
template <class T>
using Same = T;

template <class T>
inline void* address(T&& object) {
  return const_cast<void*>(static_cast<const volatile void*>(__builtin_addressof(object)));
}

inline void* pointer(const volatile void* object) { return const_cast<void*>(object); }

template <class Text>
inline void text(Slot& slot, const Text& value) {
  slot.p = pointer(value.data());
  slot.n = value.size();
}

// A string literal, with any NUL that is inside it.
template <class Text>
inline void literal(Slot& slot, const Text& value) {
  slot.p = pointer(value);
  slot.n = __is_same(Text, decltype(+value)) ? __builtin_strlen(static_cast<char*>(slot.p)) : sizeof(value) - 1;
}

template <class T>
T&& declval() noexcept;

template <class T>
T decay(T value);

template <class T>
constexpr T&& move(T& value) {
  return static_cast<T&&>(value);
}

// Runs `action` at the end of the scope.
template <class Action>
struct Finally {
  ~Finally() { action(); }
  Action action;
};

template <class Action>
Finally<Action> finally(Action action) {
  return {action};
}

// A pointer with its length.
template <class T>
struct Span {
  Span(T* first, std::size_t count) : first(first), count(first ? count : 0) {}
  T* data() const { return first; }
  std::size_t size() const { return count; }
  T* begin() const { return first; }
  T* end() const { return first + count; }
  T* first;
  std::size_t count;
};

// Raises the built-in Python exception of that name.
[[noreturn]] void fail(const char* exception, const char* message);

// The tag is found by its own name inside itself, which spares each shard <iterator>.
template <class Iterator, class = void*>
constexpr bool kRandomAccess = false;
template <class T>
constexpr bool kRandomAccess<T*> = true;
template <class Iterator>
constexpr bool kRandomAccess<
    Iterator, decltype(pointer(declval<struct Iterator::iterator_category::random_access_iterator_tag*>()))> = true;

// A walk from begin() to end(). It steps late, so that the last item stays valid meanwhile.
// `Owner` is const void if the walk must not look at its owner again.
template <class Owner, class Iterator, class Sentinel>
struct Range {
  static constexpr bool kStartsAfresh =
      kRandomAccess<Iterator> && __is_same(Iterator, Sentinel) && !__is_same(Owner, const void);

  bool step() {
    if constexpr (kStartsAfresh) {
      // It starts afresh each time, so the owner may change as it likes.
      Iterator first = owner->begin();
      if (static_cast<std::size_t>(owner->end() - first) <= steps) return false;
      at = first + steps++;
      return true;
    } else {
      if (size_of(owner) != size) fail("RuntimeError", "the collection changed size during iteration");
      if (steps++ && at != end) ++at;
      position = item_address(at, end, 0);
      return at != end;
    }
  }

  template <class T>
  static auto size_of(const T* items) -> decltype(std::size_t(items->size())) {
    return items->size();
  }
  static std::size_t size_of(const void*) { return 0; }

  // Null at the end, and for items that are made on demand.
  template <class At>
  static auto item_address(At& at, Sentinel& end, int) -> decltype(pointer(&*at)) {
    return at != end ? pointer(&*at) : nullptr;
  }
  static void* item_address(Iterator&, Sentinel&, long) { return nullptr; }

  Owner* owner;
  Iterator at;
  Sentinel end;
  std::size_t size = size_of(owner), steps = 0;
  void* position = item_address(at, end, 0);
};

template <class T>
using Iteration = Range<T, decltype(declval<T&>().begin()), decltype(declval<T&>().end())>;

// A handle cannot change what it refers to, and may be gone before the walk ends.
template <class T>
using HandleIteration = Range<const void, decltype(declval<T&>().begin()), decltype(declval<T&>().end())>;

// An initializer_list is a pointer and a length, but only the compiler may make one.
template <class T>
std::initializer_list<T> list_of(const T* first, std::size_t count) {
  Span<const T> parts(first, count);
  std::initializer_list<T> list;
  static_assert(sizeof list == sizeof parts);
  __builtin_memcpy(address(list), &parts, sizeof list);
  return list;
}

// An integer for working out how long a buffer must be. It stops at a length that no buffer has, and never wraps.
class Extent {
 public:
  template <class Integer>
  Extent(Integer number) : value_(clamp(static_cast<Wide>(number))) {}
  bool exceeds(std::size_t length) const { return value_ > static_cast<Wide>(length); }

  friend Extent operator+(Extent left, Extent right) { return left.value_ + right.value_; }
  friend Extent operator-(Extent left, Extent right) { return left.value_ - right.value_; }
  friend Extent operator*(Extent left, Extent right) { return left.value_ * right.value_; }
  friend Extent operator/(Extent left, Extent right) { return right.value_ ? left.value_ / right.value_ : kLimit; }

 private:
  __extension__ using Wide = __int128;
  static constexpr Wide kLimit = Wide(1) << 62;
  static Wide clamp(Wide number) { return number > kLimit ? kLimit : number < -kLimit ? -kLimit : number; }
  Wide value_;
};

// Access is not checked in an explicit instantiation. So one of `Expose` lets a rule read a member that is not public,
// as `object.*member_of(Member<Name>())`.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wnon-template-friend"
#endif
template <class Name>
struct Member {
  friend auto member_of(Member);
};
#pragma GCC diagnostic pop

template <class Name, auto pointer_to_member>
struct Expose {
  friend auto member_of(Member<Name>) { return pointer_to_member; }
};

// The iterator at an index. A list is walked from its nearer end.
template <class Sequence>
auto nth(Sequence& items, std::size_t index, int) -> decltype(items.begin() + 0) {
  return items.begin() + index;
}
template <class Sequence, class Iterator = decltype(declval<Sequence&>().begin())>
auto nth(Sequence& items, std::size_t index, long)
    -> decltype(Iterator(--declval<Iterator&>()), items.size(), Iterator()) {
  std::size_t size = items.size();
  Iterator at = index > size / 2 ? items.end() : items.begin();
  if (index > size / 2) {
    for (; index < size; ++index) --at;
  } else {
    for (; index; --index) ++at;
  }
  return at;
}
template <class Sequence>
auto nth(Sequence& items, std::size_t index, ...) {
  auto at = items.begin();
  for (; index; --index) ++at;
  return at;
}

// The two may be the proxies of a vector<bool>.
template <class Item, class Reference>
void swap_items(Reference&& one, Reference&& other) {
  Item spare(static_cast<Item&&>(one));
  one = static_cast<Item&&>(other);
  other = static_cast<Item&&>(spare);
}

template <class Item, class Iterator>
void reverse_items(Iterator first, Iterator end) {
  for (; first != end && first != --end; ++first) swap_items<Item>(*first, *end);
}

// Moves the last `count` items of a sequence to `index`. Those of a list stay where they are.
template <class Sequence>
auto sink_last(Sequence& items, std::size_t index, std::size_t count, int)
    -> decltype(items.splice(items.end(), items)) {
  items.splice(nth(items, index, 0), items, nth(items, items.size() - count, 0), items.end());
}
template <class Sequence>
auto sink_to_front(Sequence& items, std::size_t count, int) -> decltype(items.pop_front(), true) {
  for (; count; --count) {
    items.push_front(move(items.back()));
    items.pop_back();
  }
  return true;
}
template <class Sequence>
bool sink_to_front(Sequence&, std::size_t, long) {
  return false;
}
template <class Sequence>
void sink_last(Sequence& items, std::size_t index, std::size_t count, long) {
  if (index == 0 && sink_to_front(items, count, 0)) return;
  using Item = typename Sequence::value_type;
  auto first = nth(items, index, 0), middle = nth(items, items.size() - count, 0);
  reverse_items<Item>(first, middle);
  reverse_items<Item>(middle, items.end());
  reverse_items<Item>(first, items.end());
}

// Hands slot 0 to whoever is walking a container, and returns whether to go on. `part` says which of its element
// types that is.
bool visit(Slot* slots, int part);

// A C array, which can be copied as a member.
template <class Array>
struct Boxed {
  Array items;
};

template <class T>
void destruct(T* object) {
  object->~T();
}

// Whether nothing about the class itself stops its objects from being constructed inside their wrappers.
template <class T, class = void*>
constexpr bool kHasOwnNew = false;
template <class T>
constexpr bool kHasOwnNew<T, decltype(T::operator new(1))> = true;
template <class T>
constexpr bool kFitsRoom = alignof(T) <= 16 && !kHasOwnNew<T>;

// The deleter of a shared_ptr that Python makes, and may later take the object back from.
struct OptionalDelete {
  void operator()(const void*) const {
    if (is_armed) destroy(object);
  }
  Deleter destroy;
  void* object;
  bool is_armed;
};

// The kinds of memory that a field can own.
enum class Block : unsigned char {
  Array,    // elements side by side
  Item,     // one element of a deque, which may change places with another
  Node,     // one element that stays where it is for as long as it lives
  Shared,   // the same, but it may have other owners
  Inline,   // the value of an optional or a variant, which is inside what holds it
  Pointer,  // where a plain pointer points; its size is not known
};

struct BlockInfo {
  Block kind;
  unsigned tag;  // stands for the type of the elements
  bool holds_pointers;
};

// A STORAGE thunk reports through these. found_sharers() takes a weak_ptr to the block that was found last.
void found(Slot* slots, BlockInfo info, const void* first, std::size_t size, std::size_t count = 1);
void found_pointer(Slot* slots, const void* field);
void found_sharers(Slot* slots, const void* weak_pointer);
bool enters_container(Slot* slots, const void* container, std::size_t size, std::size_t count, bool is_nested);

template <class T>
auto count_of(const T& items, int) -> decltype(std::size_t(items.size())) {
  return items.size();
}
template <class T>
std::size_t count_of(const T&, long) {
  return 0;
}

// Whether the search wants the container's elements.
template <class T>
bool enters(Slot* slots, const T& container, bool is_nested) {
  return enters_container(slots, address(container), sizeof container, count_of(container, 0), is_nested);
}

// Reports the exception that is being handled, where nothing could catch it.
void report_unraisable() noexcept;

// Raises the exception of the status class `key`.
[[noreturn]] void fail_status(const char* key, long long code, const char* message, std::size_t size);

template <class Text, class = decltype(declval<Text>().size())>
[[noreturn]] void fail_status(const char* key, long long code, const Text& message) {
  fail_status(key, code, message.data(), message.size());
}
[[noreturn]] void fail_status(const char* key, long long code, const char* message);

// For a rule's `before`: invalidates what Python borrowed from an object that is about to change.
void invalidate_at(const void* object);

template <class T>
inline void invalidate(const T& object) {
  invalidate_at(__builtin_addressof(object));
}

// Reading and writing a `char[size]`.
void read_chars(Slot& slot, const char* chars, std::size_t size);
void write_chars(const Slot& slot, char* chars, std::size_t size);

struct Object;
struct Overload;

// The second base of every class that lets Python override virtual methods.
struct Overrider {
  Overrider() = default;
  Overrider(const Overrider&) {}
  ~Overrider();
  Object* bw_object = nullptr;
  void* bw_life_support = nullptr;
};

// The Overrider of a polymorphic object, or null. A library that was compiled without RTTI has no type_info to search.
template <class T>
const Overrider* overrider_of(const T* object) {
  const void* type = object ? (*reinterpret_cast<const void* const* const*>(object))[-1] : nullptr;
  return type ? dynamic_cast<const Overrider*>(object) : nullptr;
}

// A Python callable that C++ may copy and drop on any thread.
class Callable {
 public:
  explicit Callable(void* function);  // needs the GIL
  Callable(Callable&& other) noexcept : shared_(other.shared_) { other.shared_ = nullptr; }
  Callable(const Callable& other);
  Callable& operator=(const Callable&) = delete;
  ~Callable() {
    if (shared_) release();
  }
  void* function() const;
  bool is_only_copy() const;

 private:
  void release();
  struct Shared;
  Shared* shared_;
};

// What a std::function holds of a Python callable. It has a name so that the collector can find it again.
template <class Result, class... Arguments>
struct Closure {
  Result operator()(Arguments... arguments) const {
    return call(callable.function(), static_cast<Arguments&&>(arguments)...);
  }
  Callable callable;
  Result (*call)(void*, Arguments...);
};

struct Signature {
  const char* spec;
  Overload* parsed;
};

// One call from C++ into Python. It holds the GIL, and the converted result, while it lives.
class Callback {
 public:
  Callback(const Overrider& target, Signature& signature);
  Callback(void* function, Signature& signature);
  Callback(const Callback&) = delete;
  ~Callback();
  explicit operator bool() const { return state_ != nullptr; }
  // Python is exiting, so that run() gives C++ a default result.
  bool is_too_late() const { return too_late_for_ != nullptr; }
  void run(Slot* slots);

 private:
  struct State;
  State* state_ = nullptr;
  const Signature* too_late_for_ = nullptr;
  alignas(16) char storage_[640];
};

}  // namespace bwrt

// `::new (slots[0]) T` constructs in the room that the slot points to, or on the heap if that is null.
void* operator new(std::size_t size, bwrt::Slot& room);
void operator delete(void* memory, bwrt::Slot& room);

#include "idioms.h"
