// What C++ may have stored stays alive, and cycles are collected.
#pragma once
#include <string>
#include <string_view>
#include <vector>
namespace demo {
struct Source { static inline int alive = 0; int n = 4; Source() { ++alive; } Source(const Source&) { ++alive; } ~Source() { --alive; n = -1; } };
class Reader {
  const Source& source_;
  std::string_view name_;
 public:
  static inline int last = 0;
  Reader(const Source& source, std::string_view name) : source_(source), name_(name) {}
  ~Reader() { last = source_.n; }
  std::string read() const { return std::string(name_) + std::to_string(source_.n); }
};
struct Named { explicit Named(const std::string& name) : name(&name) {} std::string get() const { return *name; } private: const std::string* name; };
struct Value { explicit Value(const Source& source) : n(source.n) {} int n; };
struct Link { Link* next = nullptr; Source* source = nullptr; const char* label = ""; Source own; };
struct Group { std::vector<Source*> all; void add(Source* source) { all.push_back(source); } void fetch(Source* out) {} };
}
