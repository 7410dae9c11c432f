// An output that Python leaves out joins the result. One that it passes is written, as any buffer is.
#pragma once
#include <complex>
inline void split(double x, int* whole, double* rest) { *whole = int(x); *rest = x - int(x); }
inline bool first(int* out, int n) { *out = n + 1; return true; }
inline void bump(long* counter) { ++*counter; }
inline void rotate(std::complex<float>* values, int n) { for (int i = 0; i < n; ++i) values[i] *= std::complex<float>(0, 1); }
inline int parse(const char* text, int* used = nullptr) { if (used) *used = 1; return text[0] - '0'; }
inline double half(double x) { return x / 2; }
inline void half(int x, int* out) { *out = x / 2; }
inline void name_of(int, const char** name) { *name = "one"; }
