// Aggregates, rows of numbers, a private type with a public name, and a class that is a vector.
#pragma once
#include <string>
#include <vector>
namespace demo {
struct Entry { int size; std::string name; };
inline double trace(const double rows[2][2]) { return rows[0][0] + rows[1][1]; }
class Outer {
  struct Private { int n = 6; };
 public:
  using Public = Private;
  Public make() const { return {}; }
};
struct Row : std::vector<int> { Row() : vector{4, 5} {} };
}
