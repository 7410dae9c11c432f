#include "tables/type_parsing.h"

#include <bindwright/table.h>

#include <string>

#include "tables/registry.h"
#include "tables/rows.h"
#include "tables/signature.h"

namespace bwrt {
namespace {

void set_range(Type& type, std::size_t size, bool is_signed) {
  std::size_t value_bits = 8 * size - (is_signed ? 1 : 0);
  type.size = size;
  type.highest = ~0ull >> (64 - value_bits);
  type.lowest = is_signed ? -static_cast<long long>(type.highest) - 1 : 0;
  if (is_signed) type.flags.add(TypeFlag::Signed);
}

void add_base(Type& type, const Base& base) {
  type.bases.push_back(base);
  base.type->derived.push_back(&type);
  type.reaches_python |= base.type->reaches_python;
  type.has_storage |= base.type->has_storage;
  if (base.is_virtual) return;
  // Converting to a base that is not virtual only adds an offset, so any address will do.
  alignas(64) static char anywhere;
  std::ptrdiff_t offset = static_cast<char*>(base.upcast(&anywhere)) - &anywhere;
  type.ancestors.push_back({base.type, offset});
  for (const Ancestor& further : base.type->ancestors) {
    type.ancestors.push_back({further.type, offset + further.offset});
  }
  type.has_offset_bases |= offset || base.type->has_offset_bases;
}

void add_storage(Type& type, Thunk search, std::string_view words) {
  StorageField field{search, false, {}};
  while (!words.empty()) {
    std::string_view word = cut(words, " ");
    if (word == "points") {
      field.holds_pointers = true;
    } else {
      field.names.push_back(word);
    }
  }
  type.storage.push_back(field);
  type.has_storage = true;
}

void add_operation(Type& type, const Entry* row) {
  auto [operation, argument] = read_operation_row(row);
  switch (operation) {
    case Operation::Destroy:
      type.destroy = row->deleter;
      break;
    case Operation::Destruct:
      type.destruct = row->deleter;
      break;
    case Operation::DestroyArray:
      type.destroy_array = row->deleter;
      break;
    case Operation::DestroySubclass:
      type.destroy_subclass = row->deleter;
      break;
    case Operation::Unload:
      type.unload = row->deleter;
      break;
    case Operation::Base:
    case Operation::VirtualBase:
      add_base(type, {find_type(argument), row->upcast, operation == Operation::VirtualBase});
      break;
    case Operation::Downcast:
      find_type(argument)->descendants.push_back({&type, row->upcast});
      break;
    case Operation::Reach:
      type.reaches.push_back(row->thunk);
      type.reaches_python = true;
      break;
    case Operation::Storage:
      add_storage(type, row->thunk, argument);
      break;
    case Operation::Convert:
      type.conversions.push_back(row);
      break;
    default:
      type.thunk(operation) = row->thunk;
  }
}

}  // namespace

void parse_type(Type& type) {
  // This comes first because a type's parts may lead back to it.
  type.is_parsed = true;
  if (read_table_row(type.table).has_parts) type.parts = parse_parts(type.table->spec, &type);
  for (const Entry* row = type.table + 1; row->spec; ++row) {
    if (is_operation(row)) add_operation(type, row);
  }
  if (!type.can(Operation::Move)) type.thunk(Operation::Move) = type.thunk(Operation::Copy);
  if (type.kind == TableKind::Enum) {
    const Type& underlying = *type.parts[0].type;
    set_range(type, underlying.size, underlying.is(TypeFlag::Signed));
  }
  if (type.can(Operation::Type)) {
    Slot described = type.run(Operation::Type);
    type.cpp = static_cast<const std::type_info*>(described.p);
    if (type.kind != TableKind::Enum) type.size = described.n;
    register_if_polymorphic(&type);
  }
  bool can_be_destructed = type.destruct || type.is(TypeFlag::Trivial);
  type.has_rooms = type.is(TypeFlag::Rooms) && can_be_destructed && type.size <= kLargestRoom;
  for (const Base& base : type.bases) {
    if (base.type->is(TypeFlag::Heap)) keep_on_heap(type);
  }
}

Type* new_builtin_type(const Builtin& builtin) {
  Type* type = new Type;
  type->key = builtin.key;
  type->kind = builtin.kind;
  type->size = builtin.size;
  type->is_parsed = true;
  if (builtin.kind == TableKind::Int) set_range(*type, builtin.size, builtin.is_signed);
  if (builtin.is_signed) type->flags.add(TypeFlag::Signed);
  if (builtin.kind == TableKind::String) type->destroy = [](void* text) { delete static_cast<std::string*>(text); };
  return type;
}

}  // namespace bwrt
