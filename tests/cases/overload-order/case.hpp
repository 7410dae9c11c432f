// The best match wins, whatever order the header has them in.
#pragma once
#include <cstdint>
#include <string>
#include <vector>
namespace demo {
struct Base {};
struct Middle : Base {};
struct Leaf : Middle {};
struct Meters { Meters(double n) : n(n) {} double n; };
struct Feet { double n = 10; operator Meters() const { return n * 0.5; } };
inline const char* pick(float) { return "float"; }
inline const char* pick(double) { return "double"; }
inline const char* pick(const char*) { return "chars"; }
inline const char* pick(std::int8_t) { return "int8"; }
inline const char* pick(long) { return "long"; }
inline const char* pick(long long) { return "long long"; }
inline const char* pick(bool) { return "bool"; }
inline const char* pick(const std::string&) { return "string"; }
inline const char* pick(const Base&) { return "base"; }
inline const char* pick(const Middle&) { return "middle"; }
inline double length(const std::vector<Meters>& all) { return all[0].n + all[1].n; }
struct Box {
  int which() const { return 1; }
  int which() { return 2; }
  int take() && { return 3; }
  const Box& view() const { return *this; }
};
}
