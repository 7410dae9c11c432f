// A const reference is read-only, and can be held beside a mutable one.
#pragma once
#include <vector>
namespace demo {
struct Inner { int n = 1; void bump() { ++n; } };
struct Outer {
  Inner inner;
  std::vector<Inner> all{1};
  const Outer& frozen() const { return *this; }
  const Inner* look() const { return &inner; }
  Outer& self() { return *this; }
};
inline void change(Inner* inner) { inner->bump(); }
inline int copied(Inner inner) { return ++inner.n; }
inline const Inner kDefault;
}
