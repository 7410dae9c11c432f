// Function templates are bound with no rule.
#pragma once
#include <map>
#include <memory>
#include <sstream>
#include <string>
#include <vector>

// The header says which instances of these templates exist, so no rule should be needed.
namespace demo {
template <class T> T twice(T value) { return value + value; }
template int twice<int>(int);
template <class T> int rank(T);
template <> inline int rank<double>(double) { return 2; }
}

// A free function template over a bound class template is skipped, though the same operator template is bound (gmpxx's abs, sqrt, gcd).
template <class T> struct Amount { T value; };
using Money = Amount<long>;
template <class T> Amount<T> operator-(const Amount<T>& a) { return {-a.value}; }
template <class T> Amount<T> abs(const Amount<T>& a) { return {a.value < 0 ? -a.value : a.value}; }

// as<T>(), get<T>(), value<T>(): the caller names the type (yaml-cpp, nlohmann/json, cxxopts, cv::Mat::at).
struct Setting {
  std::string text;
  template <class T> T as() const { T v{}; std::istringstream(text) >> v; return v; }
};

// Templates whose arguments C++ deduces: a constructor, operator[], operator= and a free function (yaml-cpp, json, spdlog::info).
template <class T> std::string describe(const T& value) { std::ostringstream s; s << value; return s.str(); }
struct Tree {
  Tree() = default;
  template <class T> explicit Tree(const T& value) : text(describe(value)) {}
  template <class T> Tree& operator=(const T& value) { text = describe(value); return *this; }
  template <class K> Tree& operator[](const K& key) { return children[describe(key)]; }
  std::string text;
 private:
  std::map<std::string, Tree> children;
};

// A parameter pack after a format (spdlog::info, fmt::format).
template <class... Args> std::string join(const std::string& head, const Args&... args) {
  std::ostringstream s;
  s << head;
  ((s << ' ' << args), ...);
  return s.str();
}

// Instances that a subscript chooses: of a factory, of a class template, and those that only the header names.
struct Circle { explicit Circle(double radius) : radius(radius) {} double radius; };
template <class T, class... Args> std::shared_ptr<T> make(Args&&... args) { return std::make_shared<T>(args...); }
template <class T> int size_of();
template <> inline int size_of<unsigned char>() { return 1; }
template <> inline int size_of<Circle>() { return 8; }
template <class T> struct Box { T value; };
template <class T> Box<T> boxed(T value) { return {value}; }
template <class T> T total(const std::vector<T>& all) { T sum{}; for (auto& one : all) sum += one; return sum; }
template <class T> const char* which(T) { return "template"; }
inline const char* which(int) { return "function"; }
inline const char* which(const char*) { return "literal"; }
template <class Iterator> int distance(Iterator first, Iterator last) { return last - first; }
template <class A, class B, class C> int three(A, B, C) { return 3; }
template <class T> T ruled(T value) { return value; }
template <class T> T emptied(T value) { return value; }
template <class T> T added(T value) { return value; }
template <class T> int replaced(T) { return sizeof(T); }
struct Any { template <class T> operator T() const { return T(2.5); } };

// A pointer to a template's parameter may be text.
template <class T> int first_byte(T* values) { return static_cast<int>(*values); }
template <class CharT> int letters(const CharT* text) { return std::char_traits<CharT>::length(text); }

// Class templates of which the header names no instance.
template <class T> class Stack {
 public:
  void push(const T& item) { items_.push_back(item); }
  T top() const { return items_.back(); }
  T halved() const { return top() / 2; }
 private:
  std::vector<T> items_;
};
template <class T = float> struct Gauge { T read() const { return 1.5; } void reset() {} void stop() {} };
template <class T> struct IsSmall { static constexpr bool value = sizeof(T) < 4; };

// A pack that is scanned into.
template <class... Outputs> bool scan(const std::string& text, Outputs&&... outputs) {
  std::istringstream stream(text);
  return (stream >> ... >> *outputs) ? true : false;
}

// A subscript gives the arguments that C++ cannot deduce, and a rule may too.
template <class To, class From> To convert(const From& from) { To to{}; std::stringstream text; text << from; text >> to; return to; }
template <class To, class From> int narrowed(From from) { return static_cast<To>(from); }
