// The API that every tool binds for the call benchmarks.
#pragma once
#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

enum Mode { Slow, Fast };

struct Inner {
  int n = 1;
};

struct Thing {
  int get() const { return field; }
  void set(int n) { field = n; }
  Inner& part() { return inner; }
  int field = 1;
  Inner inner;
};

struct Heir : Thing {};

struct Listener {
  virtual ~Listener() {}
  virtual int hear(int n) { return n; }
};

struct Bag {
  std::vector<int>::const_iterator begin() const { return items.begin(); }
  std::vector<int>::const_iterator end() const { return items.end(); }
  std::vector<int> items = std::vector<int>(100);
};

inline int add(int a, int b = 2) { return a + b; }
inline std::string echo(const std::string& text) { return text; }
inline int pick(const std::string&) { return 1; }
inline int pick(const Thing&) { return 2; }
inline int pick(double) { return 3; }
inline Mode same(Mode mode) { return mode; }
inline int tell(Listener& listener) { return listener.hear(1); }
inline int apply(const std::function<int(int)>& function) { return function(1); }
inline void fail() { throw std::runtime_error("no"); }
inline int take(const std::vector<double>& values) { return values.size(); }
inline std::vector<double> give(int count) { return std::vector<double>(count, 1.5); }
