// What thunks need for particular idioms of C and C++. table.h includes this.
#pragma once

namespace bwrt {

// ---- Function pointers

// The Python callable whose entry point this thread has just come through. It must be asked for before all else.
void* entered_callable();

// Whether a function pointer can be called. Libraries use small numbers, such as -1, as markers.
template <class Pointer>
bool is_code(Pointer function) {
  return reinterpret_cast<std::size_t>(function) + 4096 > 8192;
}

// What printf would print.
class Formatted {
 public:
  Formatted(const char* format, __builtin_va_list values);
  Formatted(const Formatted&) = delete;
  ~Formatted() { __builtin_free(text_); }
  char* text() const { return text_; }

 private:
  char* text_ = nullptr;
};

// The length of an array that ends in a null.
template <class Pointer>
std::size_t count_to_null(Pointer* items) {
  std::size_t count = 0;
  while (items && items[count]) ++count;
  return count;
}

// Stands for a pointer to values of this type, of which nothing gives the number.
template <class T>
struct Open {};

// An argument that fits any parameter. The generator learns the parameter's type from the conversion that is used.
template <int Position>
struct Wildcard {
  template <class T>
  operator T() const;
};

// ---- Numbers

__extension__ using Int128 = __int128;
__extension__ using Uint128 = unsigned __int128;

inline Uint128 wide(const Slot& slot) { return Uint128(slot.n) << 64 | slot.u; }

inline void set_wide(Slot& slot, Uint128 value) {
  slot.u = static_cast<unsigned long long>(value);
  slot.n = static_cast<std::size_t>(value >> 64);
}

inline long double long_float(const Slot& slot) {
  double rest;
  __builtin_memcpy(&rest, &slot.n, sizeof rest);
  return rest ? static_cast<long double>(slot.d) + rest : slot.d;
}

template <class Bitset>
Bitset bits(const Slot& slot) {
  constexpr std::size_t kSize = Bitset().size();
  if (kSize < 128 && wide(slot) >> kSize % 128) fail("OverflowError", "the number has more bits than the bitset");
  return Bitset(slot.n) << 64 | Bitset(slot.u);
}

template <class Bitset>
void set_bits(Slot& slot, const Bitset& value) {
  slot.u = (value & Bitset(~0ull)).to_ullong();
  slot.n = (value >> 64).to_ullong();
}

// The result of `<=>` as -1, 0 or 1. It is NaN for two values that have no order.
template <class Ordering>
double sign_of(Ordering order) {
  return order < 0 ? -1 : order > 0 ? 1 : order == 0 ? 0 : __builtin_nan("");
}

template <class Ordering>
Ordering ordering(double sign) {
  return sign < 0 ? Ordering::less : sign > 0 ? Ordering::greater : Ordering::equivalent;
}

// The whole part of a number, as `int(number)` gives it.
inline Int128 whole(long double number) {
  if (!(number > -0x1p127L && number < 0x1p127L)) fail("OverflowError", "the number has no whole part that fits");
  return static_cast<Int128>(number);
}

// Converts to the first of these types whose conversion does not throw. If all do, the first one's exception stands.
template <class Number, class... Others, class T>
Int128 first_conversion(T& object) {
  if constexpr (sizeof...(Others) == 0) {
    return static_cast<Number>(object);
  } else {
    try {
      return static_cast<Number>(object);
    } catch (...) {
      try {
        return first_conversion<Others...>(object);
      } catch (...) {
      }
      throw;
    }
  }
}

// ---- Errors as values

// The message and the code of what a `std::expected` holds in place of its value. Pass 0 to take the best there is.
template <class Error>
auto message_of(const Error& error, int) -> decltype(error.message()) {
  return error.message();
}
template <class Error>
auto message_of(const Error& error, int) -> decltype(error.what()) {
  return error.what();
}
template <class Error>
auto message_of(const Error& error, long) -> decltype(error.c_str()) {
  return error.c_str();
}
inline const char* message_of(const char* error, long) { return error; }
template <class Error>
const char* message_of(const Error&, ...) {
  return "C++ returned an error";
}

template <class Error>
auto code_of(const Error& error, int) -> decltype(static_cast<long long>(error.value())) {
  return static_cast<long long>(error.value());
}
template <class Error>
auto code_of(const Error& error, long) -> decltype(static_cast<long long>(error)) {
  return static_cast<long long>(error);
}
template <class Error>
long long code_of(const Error&, ...) {
  return 0;
}

// ---- Ranges

// Owns a range whose type may have no name, such as a standard view of a lambda, and walks it once.
template <class Item>
class Walk {
 public:
  // Called with the range. It is made in place, because it may be neither copyable nor movable.
  template <class Make>
  explicit Walk(Make make) : state_(new StateOf<decltype(make())>(make)) {}
  Walk(const Walk&) = delete;
  ~Walk() { delete state_; }
  bool step() { return state_->step(); }
  Item item() { return state_->item(); }

 private:
  struct State {
    virtual ~State() = default;
    virtual bool step() = 0;
    virtual Item item() = 0;
  };

  template <class Items>
  struct StateOf final : State {
    template <class Make>
    explicit StateOf(Make make) : items(make()), at(items.begin()) {}
    bool step() override {
      if (has_started && at != items.end()) ++at;
      has_started = true;
      return at != items.end();
    }
    Item item() override { return *at; }
    Items items;
    decltype(declval<Items&>().begin()) at;
    bool has_started = false;
  };

  State* state_;
};

// ---- Arrays

// The memory of a matrix or an image, as an `array` rule describes it and is given it.
struct Array {
  static constexpr int kMostDimensions = 8;
  void* data;
  int dimensions;
  std::ptrdiff_t shape[kMostDimensions];
  std::ptrdiff_t strides[kMostDimensions];  // in bytes
  char format;                              // of an element, as in Python's `struct` module
};

}  // namespace bwrt
