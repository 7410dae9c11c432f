// C++20 and C++23, which the headers get with no --std.
#pragma once
#include <compare>
#include <coroutine>
#include <exception>
#include <expected>
#include <iterator>
#include <ranges>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

// A function that returns std::expected: the value must be reachable, and the error must not pass for one.
namespace demo {
inline std::expected<int, std::string> halve(int n) { if (n % 2) return std::unexpected("odd"); return n / 2; }
}

// One-pass ranges: a coroutine with a move-only iterator and a sentinel, and standard views.
namespace demo {
template <class T> class Stream {
 public:
  struct promise_type {
    T current; std::exception_ptr error;
    Stream get_return_object() { return Stream(std::coroutine_handle<promise_type>::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(T v) { current = std::move(v); return {}; }
    void return_void() {}
    void unhandled_exception() { error = std::current_exception(); }
  };
  class Cursor {
    std::coroutine_handle<promise_type> h;
   public:
    using value_type = T; using difference_type = long;
    explicit Cursor(std::coroutine_handle<promise_type> h) : h(h) {}
    Cursor(Cursor&&) = default;
    Cursor& operator=(Cursor&&) = default;
    const T& operator*() const { return h.promise().current; }
    Cursor& operator++() { h.resume(); if (h.promise().error) std::rethrow_exception(h.promise().error); return *this; }
    void operator++(int) { ++*this; }
    bool operator==(std::default_sentinel_t) const { return h.done(); }
  };
  Stream(Stream&& o) noexcept : h(std::exchange(o.h, {})) {}
  ~Stream() { if (h) h.destroy(); }
  Cursor begin() { Cursor c(h); if (!h.done()) ++c; return c; }
  std::default_sentinel_t end() { return {}; }
 private:
  explicit Stream(std::coroutine_handle<promise_type> h) : h(h) {}
  std::coroutine_handle<promise_type> h;
};
inline int produced = 0;
inline Stream<int> squares(int n) { for (int i = 0; i < n; ++i) { ++produced; co_yield i * i; } }
inline Stream<int> fails_late() { co_yield 1; throw std::out_of_range("spent"); }
struct Shelf {
  std::vector<int> sizes{1, 2, 3, 4};
  Stream<int> walk() const { for (int n : sizes) co_yield n; }
  auto even() const { return sizes | std::views::filter([](int n) { return n % 2 == 0; }); }
  std::ranges::subrange<std::vector<int>::const_iterator> tail() const { return {sizes.begin() + 1, sizes.end()}; }
};
inline auto upto(int n) { return std::views::iota(0, n); }
}

// C++20 derives reversed and negated comparisons from == and <=>, also against other types.
namespace demo {
struct Grade {
  int points;
  friend auto operator<=>(const Grade& a, int b) { return a.points <=> b; }
  friend bool operator==(const Grade& a, int b) { return a.points == b; }
};
struct Reading { double x; auto operator<=>(const Reading&) const = default; };
struct Word {
  std::string text;
  std::weak_ordering operator<=>(const Word& other) const { return text.size() <=> other.text.size(); }
  bool operator==(const Word& other) const { return text == other.text; }
};
struct Tag { std::string text; };
inline auto operator<=>(const char* a, const Tag& b) { return std::string(a) <=> b.text; }
struct Stamp { int day; friend auto operator<=>(const Stamp&, const Stamp&) = default; };
struct Key { int id; friend bool operator==(const Key&, const Key&) = default; };
inline std::strong_ordering order(int a, int b) { return a <=> b; }
}

// char8_t text is text.
#define GREETING u8"gr\u00fc\u00df"
namespace demo {
inline std::u8string doubled(const std::u8string& s) { return s + s; }
inline int units(std::u8string_view s) { return int(s.size()); }
inline const char8_t* motto() { return u8"\u00e9t\u00e9"; }
inline int length(const char8_t* s) { return int(std::u8string_view(s).size()); }
inline char8_t initial() { return u8'q'; }
inline constexpr char8_t unit[] = u8"\u00b5m";
struct Sign { std::u8string text; std::vector<std::u8string> lines; char8_t code[8] = u8"ab"; };
}
