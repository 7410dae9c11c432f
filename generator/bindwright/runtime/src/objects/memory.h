// A range of addresses.
#pragma once

#include <cstddef>

namespace bwrt {

struct Memory {
  Memory() = default;
  Memory(const void* start, std::size_t size) : start(static_cast<const char*>(start)), size(size) {}

  const char* end() const { return start + size; }
  bool contains(const void* address) const { return address >= start && address < end(); }
  bool contains(const Memory& other) const { return other.start >= start && other.end() <= end(); }
  bool overlaps(const Memory& other) const { return other.start < end() && start < other.end(); }

  const char* start = nullptr;
  std::size_t size = 0;
};

}  // namespace bwrt
