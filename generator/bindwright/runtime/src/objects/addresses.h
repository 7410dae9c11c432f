// Finding wrappers by the address of their C++ object, through pybind11's registry of instances.
#pragma once

#include <algorithm>
#include <iterator>
#include <vector>

#include "objects/object.h"
#include "tables/type.h"

namespace bwrt {

// An object is in the registry for exactly as long as it has a value.
void enter_registry(Object* object);
void leave_registry(Object* object);

// The wrappers of whatever is at `address`. At most `capacity` are written; all are counted.
std::size_t wrappers_at(const void* address, Object** found, std::size_t capacity);

// Those of them that view it as `type`, or as a base or derived class. A first member has the same address.
std::vector<Object*> wrappers_of(const Type* type, const void* address);

// The first few wrappers at an address, with nothing allocated.
class FewWrappers {
 public:
  explicit FewWrappers(const void* address) : count_(std::min(wrappers_at(address, found_, kMost), kMost)) {}
  auto begin() const { return std::make_reverse_iterator(found_ + count_); }
  auto end() const { return std::make_reverse_iterator(found_ + 0); }

 private:
  static constexpr std::size_t kMost = 8;
  Object* found_[kMost];
  std::size_t count_;
};

}  // namespace bwrt
