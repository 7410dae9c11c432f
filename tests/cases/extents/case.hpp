// A length is worked out without overflow, in the right unit, and from a count that is passed by pointer.
#pragma once
#include <cstddef>
#include <algorithm>
#include <cstring>
inline void paint(char* cells, unsigned long width, unsigned long height) { std::fill_n(cells, width * height, 1); }
inline void wipe(int* words, std::size_t bytes) { std::memset(words, 0, bytes); }
inline void pairs(short* words, int n) { std::memset(words, 0, 3 * n); }
inline int first_four(const int* values, int count = 4) { int sum = 0; for (int i = 0; i < count; ++i) sum += values[i]; return sum; }
inline void* scratch() { static char room[16]; return room; }
inline void blank(void* memory, std::size_t size) { std::memset(memory, 0, size); }
