// Each of these looks like something that is checked, and each call in check.py is right in C++.
#pragma once
#include <cassert>
#include <cstring>
#include <map>
#include <string>
#include <vector>
struct Item { int id = 7; };
inline int id_or(const Item* item, int otherwise) { return item ? item->id : otherwise; }
inline int id_if(bool wanted, const Item* item) { if (!wanted) return 0; return item->id; }
inline int size_of(const char* text, int length) { return length < 0 ? int(std::strlen(text)) : length; }
inline int find(const int* values, int limit, int wanted) { for (int i = 0; i < limit; ++i) if (values[i] == wanted) return i; return -1; }
inline int weigh(const int* values, const int* weights, int n) {
  int sum = 0;
  for (int i = 0; i < n; ++i) sum += weights ? values[i] * weights[i] : values[i];
  return sum;
}
inline int later(int n) { n = 2; assert(n == 2); return n; }
class Ring {
  std::vector<int> items_{1, 2, 3};
 public:
  int operator[](int i) const { return items_[i % items_.size()]; }
  int get(std::size_t i) const { return i < items_.size() ? items_[i] : -1; }
  std::size_t size() const { return items_.size(); }
};
class Growing {
  std::vector<int> items_;
 public:
  int& operator[](std::size_t i) { items_.resize(i + 1); return items_[i]; }
  std::size_t size() const { return items_.size(); }
};
class Sparse {
  std::map<int, int> items_;
 public:
  int& operator[](int key) { return items_[key]; }
  std::size_t size() const { return items_.size(); }
};
// The check of this index cannot be compiled, because nothing can point to a member that is a reference.
class Window {
  static inline std::vector<int> all_{4, 5};
  std::vector<int>& items_ = all_;
 public:
  int get(int i) const { assert(!items_.empty()); return items_[i]; }
};
