// Members of unnamed type have fields, and an instance has its free operators.
#pragma once
namespace demo {
struct Event { union { struct { int x, y; } at; double time; } data; struct { int id; } tags[2]; };
template <class T> struct Pair { T a, b; };
template <class T> Pair<T> operator+(const Pair<T>& l, const Pair<T>& r) { return {l.a + r.a, l.b + r.b}; }
template <class T> bool operator==(const Pair<T>& l, const Pair<T>& r) { return l.a == r.a && l.b == r.b; }
template <class T> T operator*(const Pair<T>& l, const Pair<T>& r) { return l.a * r.a; }
inline Pair<int> ones() { return {1, 1}; }
inline int sum(const Event& event) { return event.data.at.x + event.data.at.y; }
}
