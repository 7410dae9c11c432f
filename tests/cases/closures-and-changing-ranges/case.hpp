#include <functional>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

struct Text {
  std::function<long()> measurer() const { return [this] { return value.size(); }; }
  std::string value = std::string(40, 'x');
  std::function<long()> stored;
};
inline std::function<long()> measurer_of(const Text& text) { return text.measurer(); }

class Row {
 public:
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }
  void add(int item) { items_.push_back(item); }

 private:
  std::vector<int> items_{1, 2};
};

class Table {
 public:
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }
  std::size_t size() const { return items_.size(); }
  void remove(int key) { items_.erase(key); }

 private:
  std::map<int, int> items_{{1, 1}, {2, 4}};
};

struct Commit {
  ~Commit() noexcept(false) { throw std::out_of_range("too late"); }
};
