// Sets of flags. Each of the three kinds of flag has its own type of set, so one cannot be mistaken for another.
#pragma once

#include <type_traits>

#include "vocabulary.h"

namespace bwrt {

template <class Flag>
class FlagSet {
 public:
  constexpr FlagSet() = default;
  constexpr FlagSet(Flag flag) : bits_(static_cast<Bits>(flag)) {}

  constexpr bool has_any(FlagSet flags) const { return bits_ & flags.bits_; }
  constexpr bool has_only(FlagSet flags) const { return !(bits_ & ~flags.bits_); }
  constexpr void add(FlagSet flags) { bits_ |= flags.bits_; }
  constexpr void remove(FlagSet flags) { bits_ &= ~flags.bits_; }

  constexpr FlagSet operator|(FlagSet flags) const {
    flags.add(*this);
    return flags;
  }

 private:
  using Bits = std::underlying_type_t<Flag>;
  Bits bits_ = 0;
};

using UseFlags = FlagSet<UseFlag>;
using CallFlags = FlagSet<CallFlag>;
using TypeFlags = FlagSet<TypeFlag>;

constexpr UseFlags operator|(UseFlag one, UseFlag other) { return UseFlags(one) | other; }
constexpr CallFlags operator|(CallFlag one, CallFlag other) { return CallFlags(one) | other; }
constexpr TypeFlags operator|(TypeFlag one, TypeFlag other) { return TypeFlags(one) | other; }

}  // namespace bwrt
