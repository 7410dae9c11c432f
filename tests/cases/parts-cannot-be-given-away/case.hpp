// A member or an element has no allocation of its own, so nothing may adopt or delete it.
#pragma once
#include <list>
#include <memory>
#include <vector>

struct Item {
  int id = 7;
};

class Bag {
 public:
  explicit Bag(int count = 1) : row_(count), chain_(1) {}
  Item* member() { return &member_; }
  Item* in_row() { return &row_.back(); }
  Item& in_chain() { return chain_.back(); }
  Item* lazy() {
    if (!lazy_) lazy_ = std::make_unique<Item>();
    return lazy_.get();
  }
  void adopt(Item* item) { adopted_.emplace_back(item); }
  Item* give_up() {
    Item* item = adopted_.back().release();
    adopted_.pop_back();
    return item;
  }

 private:
  Item member_;
  std::vector<Item> row_;
  std::list<Item> chain_;
  std::unique_ptr<Item> lazy_;
  std::vector<std::unique_ptr<Item>> adopted_;
};

inline void drop(Item* item) { delete item; }
inline void share(std::shared_ptr<Item>) {}
inline void take(std::unique_ptr<Item>) {}
