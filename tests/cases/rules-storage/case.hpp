// A wrapper raises only if its element moved or went, and an argument is kept only while a field points to it.
#pragma once
#include <algorithm>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <vector>
struct Item { int id = 0; };
class Row {
  std::vector<Item> items_;
 public:
  Row() { items_.reserve(8); }
  Item& add(int id) { items_.push_back({id}); return items_.back(); }
  void erase(int at) { items_.erase(items_.begin() + at); }
  void clear_and_fail() { items_.clear(); throw std::runtime_error("failed"); }
};
class Stable {
  std::deque<Item> queue_;
  std::vector<std::unique_ptr<Item>> boxes_, spare_;
  std::map<int, Item> keyed_;
 public:
  Item& queue(int id) { queue_.push_back({id}); return queue_.back(); }
  Item& box(int id) { boxes_.emplace_back(new Item{id}); return *boxes_.back(); }
  Item& key(int id) { return keyed_.emplace(id, Item{id}).first->second; }
  void erase(int id) { keyed_.erase(id); }
  void set_aside() { spare_.push_back(std::move(boxes_.back())); boxes_.pop_back(); }
};
struct Open {
  std::vector<Item> items{{1}};
  std::vector<double> xs{1}, ys{2};
  std::optional<Item> maybe = Item{3};
  std::list<int> numbers{1, 2, 3};
  void grow() { items.resize(100); }
  void push_y() { ys.push_back(0); }
  void reset() { maybe.reset(); }
  auto begin() { return numbers.begin(); }
  auto end() { return numbers.end(); }
};
class Subject {
  struct Entry { int rank; Item* item; };
  std::vector<Entry> entries_;
 public:
  void add(Item* item) { entries_.push_back({0, item}); }
  void pop() { entries_.pop_back(); }
  void clear() { entries_.clear(); }
  int first_after(const std::function<void()>& call) { Item* first = entries_[0].item; call(); return first->id; }
};
struct World { void add(Item*) {} void remove(Item*) {} void show(Item*) {} };
