// A specialisation writes its arguments as its own scope sees them, and a function type may have qualifiers.
#pragma once
namespace demo {
enum Colour { Red, Green };
constexpr int kWidth = 3;
template <Colour C> struct Paint { int code() const { return 0; } };
template <> struct Paint<Green> { int code() const { return 7; } };
template <int N> struct Row { int size() const { return 0; } };
template <> struct Row<kWidth + 1> { int size() const { return 4; } };
template <class F> struct Signature { int kind() const { return 0; } };
template <> struct Signature<void() const noexcept> { int kind() const { return 2; } };
inline Paint<Green> green() { return {}; }
inline Row<4> row() { return {}; }
inline Signature<void() const noexcept> quiet() { return {}; }
}
struct tag_s;
typedef struct tag_s tag_t;
struct tag_s { int n; };
struct Point { int x; };
typedef struct Point Offset;
