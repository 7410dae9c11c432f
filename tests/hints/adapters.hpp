#pragma once
#include "skips.hpp"

namespace demo {
inline int finish(Draft& draft) { return static_cast<Draft&&>(draft).finish(); }
using Landing = Stair<17>;
inline int first_of(int count, int first) {
  return [](int count, ...) {
    va_list rest;
    va_start(rest, count);
    int found = first_of(count, rest);
    va_end(rest);
    return found;
  }(count, first);
}
}  // namespace demo
