// What C++ lets its users do with a class, beyond calling its methods.
#pragma once
#include <cstdint>
#include <initializer_list>
#include <map>
#include <memory>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

// An options struct is filled by name, as with designated initializers; a list constructor does not hijack another.
namespace demo {
struct Options { int retries = 3; std::string host = "local"; double timeout = 1.5; bool verbose = false; };
struct Base { int id; };
struct Derived : Base { int extra; };
struct Row {
  Row(int count, int fill) : cells(count, fill) {}
  Row(std::initializer_list<int> items) : cells(items) {}
  std::vector<int> cells;
};
}

// A class that derives from std::pair loses first and second, with no entry in the report (the items of a yaml-cpp map).
struct Entry : std::pair<std::string, int> { Entry() : pair("age", 7) {} };

// Deprecated declarations are bound, and say so.
namespace demo {
[[deprecated("use fresh")]] inline int stale() { return 1; }
inline int fresh() { return 2; }
struct [[deprecated]] Relic { int n = 3; };
struct Dial { [[deprecated("use turn")]] int spin() { return 4; } [[deprecated]] int old = 5; [[nodiscard]] int turn() { return 6; } };
enum class Tone { Warm, Hot [[deprecated]] };
inline int gone() __attribute__((unavailable("removed")));
inline int trap() __attribute__((error("do not call")));
inline int trap() { return 0; }
}

// A library's own counted pointer, in the usual shape.
namespace demo {
struct Counted {
  static inline int alive = 0;
  Counted() { ++alive; }
  virtual ~Counted() { --alive; }
  void add_ref() const { ++refs; }
  void release() const { if (--refs == 0) delete this; }
 private:
  mutable int refs = 0;
};
template <class T> class Ref {
  T* p = nullptr;
 public:
  Ref() = default;
  Ref(T* p) : p(p) { if (p) p->add_ref(); }
  Ref(const Ref& o) : Ref(o.p) {}
  Ref& operator=(Ref o) { std::swap(p, o.p); return *this; }
  ~Ref() { if (p) p->release(); }
  T* get() const { return p; }
  T* operator->() const { return p; }
  T& operator*() const { return *p; }
  explicit operator bool() const { return p; }
};
struct Mesh : Counted { int faces() const { return n; } int n = 12; };
inline Ref<Mesh> load() { return new Mesh; }
inline int count(const Ref<Mesh>& m) { return m->faces(); }
struct Scene { void show(Ref<Mesh> m) { shown = m; } void clear() { shown = {}; } private: Ref<Mesh> shown; };
}

// A virtual's std::string* is in and out (leveldb::Comparator). An override never sees the old text, and one that does nothing fails.
struct Shortener {
  virtual ~Shortener() = default;
  virtual void shorten(std::string* text) const = 0;
};
inline void run(const Shortener& s, std::string& text) { s.shorten(&text); }

// Plain values go through deepcopy, pickle and worker pools.
namespace demo {
struct Place { double x = 0; std::string name; std::vector<int> tags; };
struct Shape { virtual ~Shape() = default; virtual int sides() const { return 0; } int colour = 0; };
struct Square : Shape { int sides() const override { return 4; } };
struct Lock { Lock() = default; Lock(const Lock&) = delete; };
inline int twice(int n) { return 2 * n; }
inline int sides_of(const Shape& s) { return s.sides(); }
}

// A Python subclass can call a protected method, so it should also reach a protected field.
namespace demo {
class Meter {
 public:
  virtual ~Meter() = default;
  virtual int read() const { return ticks; }
 protected:
  int ticks = 6;
};
}

// A plain point cannot be pickled, or be given as a tuple where C++ takes {x, y} (Clipper's IntPoint, cv::Size).
struct Spot { long x, y; Spot(long x = 0, long y = 0) : x(x), y(y) {} };
inline long sum_x(const std::vector<Spot>& path) { long s = 0; for (auto& p : path) s += p.x; return s; }

// Flags combined by a macro's operators, by a constrained template, and by a wrapper class.
namespace demo {
enum class Access : std::uint8_t { None = 0, Read = 1, Write = 2, Run = 4 };
constexpr Access operator|(Access a, Access b) { return Access(int(a) | int(b)); }
constexpr Access operator&(Access a, Access b) { return Access(int(a) & int(b)); }
constexpr Access operator~(Access a) { return Access(~int(a) & 7); }
constexpr Access& operator|=(Access& a, Access b) { return a = a | b; }
inline int raw(Access a) { return int(a); }
template <class E> struct is_mask : std::false_type {};
enum class Style { Bold = 1, Italic = 2 };
template <> struct is_mask<Style> : std::true_type {};
template <class E, class = std::enable_if_t<is_mask<E>::value>> constexpr E operator|(E a, E b) { return E(int(a) | int(b)); }
inline int style_bits(Style s) { return int(s); }
enum Edge { Left = 1, Right = 2 };
template <class E> struct Set { int bits; Set(E e) : bits(e) {} explicit Set(int b) : bits(b) {} };
using Edges = Set<Edge>;
inline Edges operator|(Edge a, Edge b) { return Edges(int(a) | int(b)); }
inline int edge_bits(Edges e) { return e.bits; }
enum Mode : unsigned { Fast = 1, Safe = 2, Top = 0x80000000u };
inline unsigned mode_bits(Mode m) { return m; }
}

// What is final, what derives from a container, and what a rule makes an array.
namespace demo {
struct Saw : Shape { int sides() const final { return 2; } };
struct Axe final : Shape {};
struct Path : std::vector<int> {};
struct Index : std::map<std::string, int> {};
struct Span { int low = 1; int high = low + 10; };
struct Secret : Place { private: int code = 0; };
inline std::size_t length_of(const std::string& text) { return text.size(); }
class Gauge { public: std::string name() const { return label; } protected: std::string label = "gauge"; };
class Image {
 public:
  Image(long rows, long columns) : rows(rows), columns(columns), own_(rows * columns), cells_(own_.data()) {}
  Image(long rows, long columns, float* cells) : rows(rows), columns(columns), cells_(cells) {}
  Image(const Image&) = delete;
  float* cells() { return cells_; }
  float corner() const { return cells_[rows * columns - 1]; }
  long rows, columns;
 private:
  std::vector<float> own_;
  float* cells_;
};
inline float corner_of(const Image& image) { return image.corner(); }
}

// A protected field whose assignment only seems to compile.
template <class T> struct Cells { Cells() {} Cells(const Cells&) { fill(); } Cells& operator=(const Cells&) { fill(); return *this; } void fill(const T& = T()) {} };
struct NoDefault { explicit NoDefault(int) {} };
struct Ledger { Cells<NoDefault> cells; int size = 2; };
class Clerk { public: virtual ~Clerk() = default; virtual int work() { return 0; } Ledger* open() { return &ledger; } protected: Ledger ledger; };
