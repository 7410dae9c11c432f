// One declaration for each kind of skip that has a hint.
#pragma once
#include <cstdarg>
#include <string>
#include <system_error>

namespace demo {

inline int first_of(int count, va_list rest) { return count ? va_arg(rest, int) : 0; }
struct Draft {
  int finish() && { return 3; }
};
inline int value_of(std::error_code error) { return error.value(); }

int elsewhere(int number);

struct Late;
Late late();

struct Twice {
  Twice() : cell(nullptr) {}
  explicit Twice(int value) : cell(new int(value)) {}
  ~Twice() { delete cell; }
  int* cell;
};
inline bool is_empty(Twice twice) { return !twice.cell; }

extern const short primes[];

struct Pair {
  int operator,(int other) const { return other + 1; }
  template <class Iterator>
  explicit Pair(Iterator start) : start(start) {}
  Pair() = default;
  int start = 0;
};

inline const char* kind(long) { return "long"; }
inline const char* kind(long long) { return "long long"; }

inline int add_to(int first, ...) {
  va_list rest;
  va_start(rest, first);
  int sum = first + va_arg(rest, int);
  va_end(rest);
  return sum;
}

inline const int* watched;
inline void watch(const int& number) { watched = &number; }

template <int Factor>
int times(int number) { return Factor * number; }

template <int Depth>
struct Stair {
  Stair<Depth + 1> down() const { return {}; }
  int depth() const { return Depth; }
};
inline Stair<0> top() { return {}; }

template <class T, int Size>
struct Row {
  T cells[Size];
};

}  // namespace demo
