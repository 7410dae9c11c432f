// Member, friend and free operators are special methods.
#pragma once
#include <ostream>
#include <vector>
namespace demo {
struct Vec {
  Vec(int x = 0) : x(x) {}
  Vec operator-() const { return -x; }
  Vec& operator+=(const Vec& other) { x += other.x; return *this; }
  void operator*=(int n) { x *= n; }
  friend Vec operator+(const Vec& a, const Vec& b) { return a.x + b.x; }
  friend bool operator==(const Vec& a, const Vec& b) { return a.x == b.x; }
  explicit operator bool() const { return x; }
  int operator()(int n) const { return x * n; }
  int x;
};
inline Vec operator*(int n, const Vec& v) { return n * v.x; }
inline bool operator<(const Vec& a, const Vec& b) { return a.x < b.x; }
inline std::ostream& operator<<(std::ostream& out, const Vec& v) { return out << "<" << v.x << ">"; }
class Row {
  std::vector<int> cells_{1, 2, 3};
 public:
  int& operator[](std::size_t at) { return cells_[at]; }
  int operator[](std::size_t at) const { return cells_[at]; }
  std::size_t size() const { return cells_.size(); }
  auto begin() const { return cells_.begin(); }
  auto end() const { return cells_.end(); }
};
struct Old {
  typedef void (Old::*safe_bool)() const;
  void yes() const {}
  operator safe_bool() const { return set ? &Old::yes : nullptr; }
  bool set = false;
};
}
