// A walk holds the one root, not a chain.
#pragma once
#include <vector>
namespace demo {
struct Cell { Cell* next; int n; Cell* after() { return next; } };
struct Handle { Cell* cell; Handle next() const { return {cell->next}; } int n() const { return cell->n; } };
class Document {
  std::vector<Cell> cells_;
 public:
  static inline int alive = 0;
  explicit Document(int n) : cells_(n) { ++alive; for (int i = 0; i < n; ++i) cells_[i] = {&cells_[(i + 1) % n], i}; }
  Document(const Document&) = delete;
  ~Document() { --alive; }
  Handle first() { return {&cells_[0]}; }
  Cell* cell() { return &cells_[0]; }
};
inline Cell& cell_of(Document& document) { return *document.cell(); }
}
