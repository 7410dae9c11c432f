// A small value lives inside its wrapper. C++ can still find it by address, share it, and take it over.
#pragma once
#include <cstdint>
#include <memory>
#include <vector>
namespace demo {
inline int alive = 0;
struct Counted {
  Counted() { ++alive; }
  Counted(const Counted&) { ++alive; }
  ~Counted() { --alive; }
  int id = 7;
};
struct Taken : Counted {};
struct alignas(64) Aligned { bool is_aligned() const { return reinterpret_cast<std::uintptr_t>(this) % 64 == 0; } };
struct Large : Counted { char bytes[5000] = {}; };
struct Left { int left = 1; };
struct Right { int right = 2; };
struct Both : Left, Right {};
struct Refusing : Counted { Refusing() { throw 1; } };
inline Counted* same(Counted* counted) { return counted; }
inline Right* right_of(Both& both) { return &both; }
inline Counted by_value() { return {}; }
inline std::vector<std::shared_ptr<Counted>> shared;
inline void share(std::shared_ptr<Counted> counted) { shared.push_back(counted); }
inline std::shared_ptr<Counted> last_shared() { return shared.back(); }
inline void drop_shared() { shared.clear(); }
inline int take(std::unique_ptr<Taken> taken) { return taken->id; }
}
