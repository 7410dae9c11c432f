#include "conversion/number_memory.h"

#include <cstdint>
#include <cstring>

#include "vocabulary.h"

namespace bwrt {
namespace {

template <class Number, class Value>
void put(void* address, Value value) {
  *static_cast<Number*>(address) = static_cast<Number>(value);
}

// The formats that can mean this type, given that the size is right.
const char* formats_of(const Type& type) {
  if (type.kind == TableKind::Float) return "fd";
  if (type.kind == TableKind::Bool) return "?";
  if (type.size == 1) return "bBc";
  return type.is(TypeFlag::Signed) ? "hilqn" : "HILQN";
}

}  // namespace

Slot read_number(const Type& type, const void* address) {
  Slot slot{};
  if (type.kind == TableKind::Float) {
    slot.d = type.size == 4 ? *static_cast<const float*>(address) : *static_cast<const double*>(address);
    return slot;
  }
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  std::memcpy(&slot.u, address, type.size);
  // Shifting up and back down extends the sign.
  int unused_bits = 64 - 8 * type.size;
  if (type.is(TypeFlag::Signed)) slot.i = static_cast<long long>(slot.u << unused_bits) >> unused_bits;
  return slot;
}

void write_number(const Type& type, void* address, Slot slot) {
  if (type.kind == TableKind::Float) return type.size == 4 ? put<float>(address, slot.d) : put<double>(address, slot.d);
  switch (type.size) {
    case 1:
      return put<std::uint8_t>(address, slot.u);
    case 2:
      return put<std::uint16_t>(address, slot.u);
    case 4:
      return put<std::uint32_t>(address, slot.u);
    default:
      return put<std::uint64_t>(address, slot.u);
  }
}

PyObject* read_complex(const Type& type, const void* address) {
  auto part = [&](int at) -> double {
    return type.size == 8 ? static_cast<const float*>(address)[at] : static_cast<const double*>(address)[at];
  };
  return PyComplex_FromDoubles(part(0), part(1));
}

void write_complex(const Type& type, void* address, Py_complex number) {
  auto put_part = type.size == 8 ? put<float, double> : put<double, double>;
  put_part(address, number.real);
  put_part(static_cast<char*>(address) + type.size / 2, number.imag);
}

const char* buffer_format(const Type& type) {
  if (type.kind == TableKind::Bool) return "?";
  if (type.kind == TableKind::Float) return type.size == 4 ? "f" : "d";
  bool is_signed = type.is(TypeFlag::Signed);
  if (type.size == 1) return is_signed ? "b" : "B";
  if (type.size == 2) return is_signed ? "h" : "H";
  if (type.size == 4) return is_signed ? "i" : "I";
  return is_signed ? "l" : "L";
}

bool buffer_holds(const Py_buffer& view, const Type& type) {
  const char* format = view.format ? view.format : "B";
  bool has_python_objects = std::strchr(format, 'O');
  if (type.kind == TableKind::Void) return !has_python_objects;
  format += std::strspn(format, "@=<");  // each of these means the native byte order
  if (type.kind == TableKind::Complex) return !std::strcmp(format, type.size == 8 ? "Zf" : "Zd");
  bool is_one_number = format[0] && !format[1];
  return is_one_number && static_cast<std::size_t>(view.itemsize) == type.size &&
         std::strchr(formats_of(type), format[0]);
}

}  // namespace bwrt
