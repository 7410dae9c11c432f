// This also defines table.h's functions for char arrays.
#include "calls/fields.h"

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "tables/kinds.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Slot 0 brings the offset.
char* field_address(const Slot* slots) { return static_cast<char*>(slots[1].p) + slots[0].n; }

// A slot holds every number in its widest form.
template <class Number>
Thunk number_field(bool is_setter) {
  using Wide = std::conditional_t<std::is_floating_point_v<Number>, double, long long>;
  if (is_setter) {
    return [](Slot* slots) {
      Wide wide;
      std::memcpy(&wide, &slots[2], sizeof wide);
      auto number = static_cast<Number>(wide);
      std::memcpy(field_address(slots), &number, sizeof number);
    };
  }
  return [](Slot* slots) {
    Number number;
    std::memcpy(&number, field_address(slots), sizeof number);
    auto wide = static_cast<Wide>(number);
    std::memcpy(static_cast<void*>(&slots[0]), &wide, sizeof wide);
  };
}

}  // namespace

Thunk field_thunk(const Overload& access) {
  bool is_setter = access.params.size() == 2;
  const Type& type = *(is_setter ? access.params[1] : access.result).type;
  // Anything else is read as a reference, and has a setter with a thunk of its own.
  if (!is_number(type.kind)) return [](Slot* slots) { slots[0].p = field_address(slots); };
  if (type.kind == TableKind::Float) {
    return type.size == 4 ? number_field<float>(is_setter) : number_field<double>(is_setter);
  }
  bool is_signed = type.is(TypeFlag::Signed);
  switch (type.size) {
    case 1:
      return is_signed ? number_field<std::int8_t>(is_setter) : number_field<std::uint8_t>(is_setter);
    case 2:
      return is_signed ? number_field<std::int16_t>(is_setter) : number_field<std::uint16_t>(is_setter);
    case 4:
      return is_signed ? number_field<std::int32_t>(is_setter) : number_field<std::uint32_t>(is_setter);
    default:
      return number_field<std::int64_t>(is_setter);
  }
}

void read_chars(Slot& slot, const char* chars, std::size_t size) {
  slot.p = const_cast<char*>(chars);
  slot.n = strnlen(chars, size);
}

void write_chars(const Slot& slot, char* chars, std::size_t size) {
  if (slot.n >= size) fail("ValueError", "the string is too long for its char array");
  if (std::memchr(slot.p, 0, slot.n)) fail("ValueError", "a NUL would cut the string short");
  std::memcpy(chars, slot.p, slot.n);
  std::memset(chars + slot.n, 0, size - slot.n);
}

}  // namespace bwrt
