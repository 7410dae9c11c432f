// Standard types and numbers beyond the usual ones.
#pragma once
#include <any>
#include <array>
#include <bitset>
#include <cstddef>
#include <cstdint>
#include <forward_list>
#include <future>
#include <map>
#include <memory>
#include <string>
#include <valarray>
#include <vector>

// Type-erased values and pending results.
namespace demo {
struct Bag { std::map<std::string, std::any> items; std::any last; int size() const { return int(items.size()); } };
inline std::any wrap(int n) { return n; }
inline int unwrap(const std::any& a) { return std::any_cast<int>(a); }
inline std::future<int> later(int n) { return std::async(std::launch::async, [n] { return n + 1; }); }
inline int wait_for(std::future<int> f) { return f.get(); }
}

// Standard value types beyond the usual containers.
namespace demo {
inline std::bitset<8> low(int n) { return (1u << n) - 1; }
inline int ones(const std::bitset<8>& b) { return int(b.count()); }
inline std::valarray<double> doubled(const std::valarray<double>& v) { return v * 2.0; }
inline int total(const std::vector<std::uint8_t>& v) { int s = 0; for (auto b : v) s += b; return s; }
inline int first(const std::vector<std::byte>& v) { return int(v.at(0)); }
inline int last(const std::byte* data, std::size_t size) { return int(data[size - 1]); }
inline std::array<std::byte, 2> magic() { return {std::byte{0x7f}, std::byte{0x45}}; }
inline std::byte flipped(std::byte b) { return ~b; }
}

// The length is in the type. Today the skip reason is a syntax error in generated code.
namespace demo {
inline std::shared_ptr<int[3]> podium() { return std::shared_ptr<int[3]>(new int[3]{1, 2, 3}); }
inline std::shared_ptr<const int[3]> frozen() { return podium(); }
inline int winner(std::shared_ptr<int[3]> places) { return places[0]; }
}

// 128-bit integers are ints, and the other floating types are floats.
namespace demo {
inline unsigned __int128 product(std::uint64_t a, std::uint64_t b) { return (unsigned __int128)a * b; }
inline __int128 negated(__int128 n) { return -n; }
struct Ledger { __int128 total = 1; long double rate = 0.5L; int rows = 2; };
inline constexpr unsigned __int128 big = (unsigned __int128)1 << 100;
inline long double third(long double x) { return x / 3; }
inline bool above_one(long double x) { return x > 1; }
inline long double sum(const std::vector<long double>& xs) { long double s = 0; for (auto x : xs) s += x; return s; }
inline _Float16 half(_Float16 x) { return x / 2; }
}
#define TOP_BIT ((unsigned __int128)1 << 127)
#define LONG_PI 3.14159265358979323846L

namespace demo {
inline std::any opaque() { return std::vector<short>{7}; }
inline int inside(const std::any& a) { return std::any_cast<std::vector<short>>(a).at(0); }
inline std::forward_list<int> reversed(std::forward_list<int> items) { items.reverse(); return items; }
}
