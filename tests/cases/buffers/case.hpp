// A pointer with a count is one buffer, and a count that is passed is checked.
#pragma once
#include <cstddef>
#include <cstring>
namespace demo {
struct Point { float x = 0; };
inline double sum(const double* values, std::size_t count) { double s = 0; while (count--) s += *values++; return s; }
inline void scale(float* values, int n, float by) { while (n--) *values++ *= by; }
inline int dot(const int* a, const int* b, int n) { int s = 0; while (n--) s += a[n] * b[n]; return s; }
inline int span(const short* begin, const short* end) { return end - begin; }
inline void wipe(void* data, std::size_t size) { std::memset(data, 0, size); }
inline bool get(int* value) { if (value) *value = 9; return value; }
inline int third(const int values[3]) { return values[2]; }
inline float width(const Point* points, int count) { return count ? points[count - 1].x - points[0].x : 0; }
}
