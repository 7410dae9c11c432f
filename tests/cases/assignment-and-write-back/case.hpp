// Assigning over a field loses no value, and what C++ writes to an argument reaches the caller's objects.
#pragma once
#include <chrono>
#include <cstdint>
#include <vector>
struct Item { int id = 7; };
struct Doc {
  Item one;
  std::vector<Item> items;
  std::vector<double> xs;
  std::vector<std::vector<int>> grid;
};
inline void bump(std::vector<Item>& items) { for (auto& item : items) ++item.id; }
struct Box { Item first; };
struct Shelf { std::vector<Box> boxes{1}; Item& front() { return boxes[0].first; } };
class Out {
 public:
  Out(std::vector<int>& target) : target_(&target) {}
  void add(int value) const { target_->push_back(value); }
 private:
  std::vector<int>* target_;
};
inline void digits(int n, const Out& out) { for (; n; n /= 10) out.add(n % 10); }
inline int first(std::vector<std::uint8_t> bytes) { return bytes[0]; }
inline long long ticks(std::chrono::nanoseconds duration) { return duration.count(); }
