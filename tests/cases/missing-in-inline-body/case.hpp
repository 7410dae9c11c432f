// An inline function that needs a missing symbol is skipped alone.
#pragma once
namespace demo {
int absent(int);
inline int helper(int n) { return absent(n); }
inline int uses(int n) { return helper(n) + 1; }
inline int fine() { return 1; }
struct Keyed { virtual void key(); int n() const { return 2; } static int twice(int n) { return 2 * n; } };
struct Undying { ~Undying(); int n = 3; };
struct Starts { Starts() { absent(0); } explicit Starts(int n) : n(n) {} int n = 0; };
#ifndef __clang__
template <class T> int only_clang() { static_assert(sizeof(T) == 0); return 0; }
#else
template <class T> int only_clang() { return 0; }
#endif
template <class T = int> int refused() { return only_clang<T>(); }
}
