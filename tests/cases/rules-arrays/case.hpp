// Outputs, and arrays in, out with a capacity, and returned with a length.
#pragma once
#include <cstring>
#include <string>
namespace demo {
inline void divide(int a, int b, int* whole, int* rest) { *whole = a / b; *rest = a % b; }
inline void shout(std::string* text) { *text += "!"; }
inline int total(int how_many, double scale, const int* values) { int s = 0; while (how_many--) s += values[how_many]; return s * scale; }
inline int squares(int* out, int room) { int n = room < 3 ? room : 3; for (int i = 0; i < n; ++i) out[i] = i * i; return n; }
inline int letters(int argc, char** argv) { int n = 0; while (argc--) n += std::strlen(argv[argc]); return n; }
struct Image { unsigned char pixels[4] = {1, 2, 3, 4}; int used = 3; unsigned char* data() { return pixels; } const void* raw() const { return pixels; } };
}
