// A template binds when its parameters have defaults, or a signature names an instance.
#pragma once
#include <string>
namespace demo {
template <class T = int> T twice(T value) { return value + value; }
template <class T> T open(T value) { return value; }
template <class T> struct Box { T value{}; T get() const { return value; } void broken() { value.nope(); } static constexpr int kSize = sizeof(T);
  friend bool operator==(const Box& a, const Box& b) { return a.value == b.value; } };
inline Box<short> box() { return {4}; }
struct Setter {
  template <class A = const std::string&, class... Rest> void set(A&& text, Rest...) { value = text; }
  std::string value;
};
template <int N> struct Endless { Endless<N + 1> next() const { return {}; } };
template <class T> struct Nest { Nest<Nest<T>> deeper() const { return {}; } };
inline Endless<0> endless() { return {}; }
inline Nest<int> nest() { return {}; }
}
