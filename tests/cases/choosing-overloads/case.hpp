// A call goes where it would in C++, or raises.
#pragma once
#include <cstdio>
#include <functional>
#include <map>
#include <memory>
#include <stdexcept>
#include <ostream>
#include <string>
#include <vector>

// An int too wide for every integer overload must not be rounded into the double one (gmpxx: mpz_class(10**30) is another number).
class Whole {
 public:
  Whole(long v) : digits_(std::to_string(v)) {}
  Whole(double v) { char b[400]; std::snprintf(b, sizeof b, "%.0f", v); digits_ = b; }
  std::string digits() const { return digits_; }
 private:
  std::string digits_;
};

// A Python int must pick the `int` overload, as a C++ literal does, wherever a narrower one is declared (yaml-cpp emits 65 as `A`).
struct Printer { std::string text; };
inline Printer& operator<<(Printer& p, unsigned char c) { p.text += char(c); return p; }
inline Printer& operator<<(Printer& p, int v) { p.text += std::to_string(v); return p; }
inline std::string show(unsigned char c) { return std::string(1, char(c)); }
inline std::string show(int v) { return std::to_string(v); }

// A call by name cannot tell these apart, but their addresses can. The first is to be bound, not neither.
namespace demo {
inline int weigh(std::string text) { return static_cast<int>(text.size()); }
inline int weigh(const std::string& text) { return static_cast<int>(text.size()); }
}

// The only namespace becomes the module. Its function and a global one of the same name are different functions.
inline int version() { return 1; }
namespace demo {
inline int version() { return 2; }
}

// Each conversion operator accepts only the type that the value holds, as configuration libraries do.
struct Setting {
  explicit Setting(long value) : value_(value), is_wide_(value != int(value)) {}
  operator int() const { if (is_wide_) throw std::logic_error("not an int"); return value_; }
  operator long() const { if (!is_wide_) throw std::logic_error("not a long"); return value_; }
 private:
  long value_;
  bool is_wide_;
};

// A conversion operator with a deduced type has to be called by a cast, not as `operator int`.
namespace demo { struct Age { int years = 30; operator auto() const { return years; } }; }

// obj[key] on a writable object calls the const operator[]: the result is read-only, and a missing key aborts (nlohmann::json, YAML::Node).
class Doc {
 public:
  Doc& operator[](const std::string& key) { return children_[key]; }
  const Doc& operator[](const std::string& key) const {
    auto found = children_.find(key);
    if (found == children_.end()) throw std::logic_error("the real library asserts here");
    return found->second;
  }
  int value = 0;
 private:
  std::map<std::string, Doc> children_;
};

// operator[] returns a handle by value, and C++ assigns through it. Python has no item assignment (YAML::Node).
class Slot {
 public:
  explicit Slot(std::shared_ptr<int> cell) : cell_(cell) {}
  Slot& operator=(int v) { *cell_ = v; return *this; }
  int get() const { return *cell_; }
 private:
  std::shared_ptr<int> cell_;
};
class Sheet {
 public:
  Slot operator[](const std::string& key) { auto& c = cells_[key]; if (!c) c = std::make_shared<int>(); return Slot(c); }
 private:
  std::map<std::string, std::shared_ptr<int>> cells_;
};

// `key in obj` falls back to iterating the values, and is silently False, for a keyed class (nlohmann::json, YAML::Node).
struct Cell { int value = 0; };
class Record {
 public:
  Cell& operator[](const std::string& key) { keys_.push_back(key); return cells_.emplace_back(); }
  bool contains(const std::string& key) const { for (auto& k : keys_) if (k == key) return true; return false; }
  std::vector<Cell>::const_iterator begin() const { return cells_.begin(); }
  std::vector<Cell>::const_iterator end() const { return cells_.end(); }
 private:
  std::vector<std::string> keys_;
  std::vector<Cell> cells_;
};

// begin() and end() that cannot be walked leave __iter__ unset, so Python falls back on __getitem__, without end.
namespace demo {
struct Cursor;
struct Squares {
  Cursor* begin() { return nullptr; }
  Cursor* end() { return nullptr; }
  int operator[](int i) const { return i * i; }
};
}

// An overload that is skipped keeps its calls, and one that differs only in its output takes a subscript.
inline const char* put(bool) { return "bool"; }
const char* put(int);
inline const char* widen(long) { return "long"; }
const char* widen(int);
inline const char* only_floats(double) { return "double"; }
const char* only_floats(long) = delete;
inline void attribute(const std::string&, std::string* out) { *out = "text"; }
inline void attribute(const std::string&, std::vector<int>* out) { *out = {1, 2}; }
inline void attribute(const std::string&, double* out) { *out = 2.5; }
inline int place(int x, int y) { return x + y; }
inline int place(const std::string& name, int y, int z) { return y + z + int(name.size()); }
inline int arity(const std::function<int(int)>& f) { return f(1); }
inline int arity(const std::function<int(int, int)>& f) { return f(1, 2); }
struct Level { operator double() const { return 2.75; } };
struct Count { operator int() const { return 3; } };
struct Hidden { int missing(); int shown() { return 1; } };
struct Table {
  std::map<int, int> cells{{1, 10}};
  int operator[](int key) const { return cells.count(key) ? cells.at(key) : -1; }
  int& operator[](int key) { return cells[key]; }
  const int* find(int key) const { return cells.count(key) ? &cells.at(key) : nullptr; }
};
int never_defined();

// What a stream would show is the better text.
struct Element {
  operator const char*() const { throw 1; }
};
inline std::ostream& operator<<(std::ostream& out, const Element&) { return out << 100; }
