// The attribute says which argument a result points into.
#pragma once
#include <string>
namespace demo {
struct Text { std::string value = std::string(50, 't'); };
struct Part { int n = 3; };
struct Whole { Part part; };
struct Picker {
  const Part& pick(const Whole& whole
#ifdef __clang__
    [[clang::lifetimebound]]
#endif
  ) const { return whole.part; }
};
}
