// A small library, written the way real ones are, to show what bindwright does with one.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace warehouse {

enum class Zone { Dry, Chilled, Frozen };

/// Something on a shelf.
struct Item {
  Item() = default;
  Item(std::string name, double weight = 1.0, Zone zone = Zone::Dry)
      : name(std::move(name)), weight(weight), zone(zone) {}
  bool operator==(const Item& other) const { return name == other.name && weight == other.weight; }

  std::string name;
  double weight = 1.0;  ///< In kilograms.
  Zone zone = Zone::Dry;
};

struct Overloaded : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// Is told of each item that arrives.
class Listener {
 public:
  virtual ~Listener() = default;
  virtual void stored(const Item& item) = 0;
};

struct Result {
  int code = 0;
  std::string text;
};

/// Holds items, up to a weight.
class Shelf {
 public:
  explicit Shelf(double limit = 100) : limit_(limit) {}

  /// Puts an item on the shelf.
  /// @param item What to store. It is copied.
  /// @throws Overloaded If the shelf cannot bear it.
  void store(const Item& item) {
    if (weight() + item.weight > limit_) throw Overloaded(item.name + " is too heavy");
    items_.push_back(item);
    if (listener_) listener_->stored(item);
  }

  Result remove(const std::string& name) {
    auto found = std::find_if(items_.begin(), items_.end(), [&](const Item& item) { return item.name == name; });
    if (found == items_.end()) return {404, "there is no " + name};
    items_.erase(found);
    return {};
  }

  double weight() const {
    double total = 0;
    for (const Item& item : items_) total += item.weight;
    return total;
  }

  std::optional<Item> first(const std::function<bool(const Item&)>& wanted) const {
    auto found = std::find_if(items_.begin(), items_.end(), wanted);
    return found == items_.end() ? std::nullopt : std::optional<Item>(*found);
  }

  std::map<Zone, int> count_by_zone() const {
    std::map<Zone, int> counts;
    for (const Item& item : items_) ++counts[item.zone];
    return counts;
  }

  Item& at(int index) { return items_[index]; }
  std::vector<Item>& items() { return items_; }
  void watch(Listener* listener) { listener_ = listener; }
  double get_limit() const { return limit_; }
  void set_limit(double limit) { limit_ = limit; }
  std::string barcode() const { return std::string("\x89SH\0", 4) + static_cast<char>(items_.size()); }
  void debug_dump() const {}

 private:
  double limit_;
  std::vector<Item> items_;
  Listener* listener_ = nullptr;
};

inline Shelf* CreateShelf(double limit) { return new Shelf(limit); }

inline bool parse_weight(const std::string& text, double* kilograms) {
  char* end = nullptr;
  *kilograms = std::strtod(text.c_str(), &end);
  return end != text.c_str();
}

template <class T>
T total(const T* values, std::size_t count) {
  T sum{};
  for (std::size_t index = 0; index < count; ++index) sum += values[index];
  return sum;
}

}  // namespace warehouse
