#include <map>

struct Cell {
  bool operator==(const Cell& other) const { return row == other.row; }
  bool operator<(const Cell& other) const { return row < other.row; }
  int row;
};
struct Sheet {
  std::map<Cell, int> values{{{1}, 10}, {{2}, 20}};
  std::map<Cell, int> snapshot() const { return values; }
};
