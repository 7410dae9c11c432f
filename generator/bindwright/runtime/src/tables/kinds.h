// Groups of kinds. The runtime asks these questions, and never compares kinds by their order.
#pragma once

#include "vocabulary.h"

namespace bwrt {

constexpr bool is_integral(TableKind kind) {
  return kind == TableKind::Bool || kind == TableKind::Char || kind == TableKind::Int;
}

constexpr bool is_number(TableKind kind) { return is_integral(kind) || kind == TableKind::Float; }

// Whether a slot holds the value itself. For the other kinds it holds the value's address.
constexpr bool travels_in_slot(TableKind kind) {
  return kind == TableKind::Void || kind == TableKind::Nothing || is_number(kind) || kind == TableKind::Enum ||
         kind == TableKind::CString || kind == TableKind::StringView || kind == TableKind::Wide ||
         kind == TableKind::LongFloat || kind == TableKind::Slice;
}

// Whether Python can have a wrapper of such a value, or of a part of one. Numbers and text are always converted.
constexpr bool can_have_wrappers(TableKind kind) {
  return !travels_in_slot(kind) && kind != TableKind::String && kind != TableKind::Text;
}

// Whether the first part of the type is a key.
constexpr bool has_keys(TableKind kind) { return kind == TableKind::Mapping || kind == TableKind::Set; }

constexpr bool is_container(TableKind kind) {
  return kind == TableKind::Sequence || kind == TableKind::Span || has_keys(kind);
}

constexpr bool is_smart_pointer(TableKind kind) { return kind == TableKind::Unique || kind == TableKind::Shared; }

}  // namespace bwrt
