// A default that is skipped in the middle is respelled, or the error names it.
#pragma once
#include <string>
#include <vector>
namespace demo {
struct Options { int depth = 2; };
inline const std::string kName = "n";
inline int counter() { static int n = 0; return ++n; }
inline std::string run(Options options = {}, const std::string& name = kName, std::vector<int> more = {1, 2}, int last = 5) {
  return name + std::to_string(options.depth + more.size() + last);
}
inline int fresh(int n = counter(), int add = 0) { return n + add; }
class Secret {
  static Options hidden() { return {9}; }
 public:
  int use(Options options = hidden(), int add = 0) { return options.depth + add; }
};
}
