// Spans, concepts and the three-way comparison.
#pragma once
#include <compare>
#include <concepts>
#include <span>
#include <vector>
namespace demo {
struct Version { int n; auto operator<=>(const Version&) const = default; };
inline void double_all(std::span<int> values) { for (int& n : values) n *= 2; }
struct Samples { std::vector<float> all{1, 2}; std::span<float> view() { return all; } };
template <std::integral T = int> T halve(T n) { return n / 2; }
}
