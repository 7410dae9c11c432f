#include <ostream>

template <class T>
struct Vec {
  T x, y;
  template <class S>
  Vec& operator/=(S by) { return x /= by, y /= by, *this; }
  friend Vec operator+(Vec a, T step) { return {a.x + step, a.y + step}; }
};
template <class T>
Vec<T> operator*(const Vec<T>& v, T by) { return {v.x * by, v.y * by}; }
template <class T>
Vec<T> operator*(T by, const Vec<T>& v) { return v * by; }
template <class T>
T operator*(const Vec<T>& a, const Vec<T>& b) { return a.x * b.x + a.y * b.y; }
template <class T>
Vec<T> operator-(const Vec<T>& v) { return {-v.x, -v.y}; }
template <class T>
std::ostream& operator<<(std::ostream& out, const Vec<T>& v) { return out << v.x << ':' << v.y; }

// An expression template, which refers to its operands.
template <class T>
struct Difference {
  const Vec<T>&a, &b;
  operator Vec<T>() const { return {a.x - b.x, a.y - b.y}; }
};
template <class T>
Difference<T> operator-(const Vec<T>& a, const Vec<T>& b) { return {a, b}; }

template <class T>
struct Scale {
  T by;
};
template <class T>
Vec<T> operator*(const Scale<T>& scale, const Vec<T>& v) { return v * scale.by; }

using IntScale = Scale<int>;
using Ints = Vec<int>;
using Floats = Vec<float>;
