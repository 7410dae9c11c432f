// What a holder gives out of the object that it points to outlasts the holder's pointer.
#pragma once
#include <vector>

struct Part { int id = 7; };
struct Item { int before = 0; Part part; std::vector<Part> spares{1}; };
struct Store {
  static inline int alive = 0;
  Store() { ++alive; }
  Store(const Store&) = delete;
  ~Store() { --alive; }
  Item item;
};

struct Open { const Item* item = nullptr; };
class Closed {
 public:
  void point_at(const Item* item) { item_ = item; }
  const Part& part() const { return item_->part; }
  const Part& spare() const { return item_->spares[0]; }
 private:
  const Item* item_ = nullptr;
};
