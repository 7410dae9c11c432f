// Python cannot free or move what C++ is using, and what Python is using outlasts C++'s interest in it.
#pragma once
#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <vector>
struct Item { int id = 7; };
struct Store {
  std::vector<Item> items{1};
  std::vector<double> xs = std::vector<double>(1000, 1.0);
  std::span<double> span() { return xs; }
};
inline int use(Item& item, const std::function<void()>& progress) { progress(); return item.id; }
struct Pointing { Item* item = nullptr; int id() const { return item->id; } };
inline void visit(const std::function<void(std::vector<double>&)>& f) { std::vector<double> xs(1000, 1.0); f(xs); }
struct Tree { int value = 7; std::vector<Tree> kids; void prune() { kids = {}; kids.shrink_to_fit(); } };
struct Button { std::function<void()> on_click; };
class Sink { float* data_ = nullptr; public: void set_buffer(float* data, std::size_t n) { data_ = n ? data : nullptr; } };
struct Named { virtual ~Named() = default; virtual const std::string& name() const = 0; };
inline bool has_steady_name(const Named& named) { return &named.name() == &named.name(); }
