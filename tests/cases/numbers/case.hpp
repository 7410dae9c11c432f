// Numbers never wrap, NumPy scalars are numbers, and char is text.
#pragma once
#include <cstdint>
namespace demo {
inline std::uint8_t byte(std::uint8_t n) { return n; }
inline std::int64_t wide(std::int64_t n) { return n; }
inline std::uint64_t huge(std::uint64_t n) { return n; }
inline float single(float x) { return x; }
inline bool negate(bool b) { return !b; }
inline char next(char c) { return c + 1; }
inline char32_t same(char32_t c) { return c; }
struct Bits { unsigned low : 3; int high : 4; };
}
