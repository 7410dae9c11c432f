#include "tables/registry.h"

#include <bindwright/table.h>

#include <string>
#include <typeindex>
#include <unordered_map>

#include "python/errors.h"
#include "python/exceptions.h"
#include "python/reference.h"
#include "python/support.h"
#include "python/text.h"
#include "tables/rows.h"
#include "tables/type_parsing.h"
#include "vocabulary.h"

namespace bwrt {

TypeFlags module_flags;

namespace {

// Never destroyed: objects may be released after static destructors have run.
auto& declared_types = *new std::vector<Type*>;
auto& by_key = *new std::unordered_map<std::string_view, Type*>;
auto& by_cpp_type = *new std::unordered_map<std::type_index, Type*>;
// Hashing a type_index reads the type's whole name, so each answer is cached by address.
auto& by_type_info_address = *new std::unordered_map<const std::type_info*, Type*>;

// A module gives those that import it a capsule of this name, which holds its find_for_another_module().
constexpr const char* kTypesCapsule = "bindwright.types";

Type* find_for_another_module(const char* key) {
  return guarded<Type*>([&] {
    Type* type = find_type(key);
    python_type(type);
    return type;
  });
}

// The key of an imported type is `module:Key`.
Type* find_imported(std::string_view key, PyObject* imports) {
  std::string_view module_name = cut(key, ":");
  Ref capsule(PyObject_GetItem(imports, Ref(decode(module_name))));
  auto find = reinterpret_cast<decltype(&find_for_another_module)>(PyCapsule_GetPointer(capsule, kTypesCapsule));
  Type* type = find(std::string(key).c_str());
  if (!type || type->layout_version != kLayoutVersion) {
    raise(PyExc_ImportError, "%s does not have the %s that this module was built with; rebuild both",
          std::string(module_name).c_str(), std::string(key).c_str());
  }
  register_if_polymorphic(type);
  return type;
}

void index_table(const Entry* table, PyObject* imports) {
  TableRow row = read_table_row(table);
  if (row.flags.has_any(TypeFlag::Imported)) {
    Type* imported = by_key[row.key] = find_imported(row.key, imports);
    if (row.flags.has_any(TypeFlag::Heap)) keep_on_heap(*imported);
    return;
  }
  Type* type = new Type;
  type->kind = row.kind;
  type->key = row.key;
  type->flags = row.flags;
  type->table = table;
  declared_types.push_back(type);
  // A namespace has a table for each of its headers, so its key is not unique.
  if (row.kind == TableKind::Namespace) {
    module_flags.add(row.flags);
  } else {
    by_key[row.key] = type;
  }
}

}  // namespace

const std::vector<Type*>& index_tables(PyObject* imports) {
  for (const Builtin& builtin : kBuiltins) by_key[builtin.key] = new_builtin_type(builtin);
  for (auto* shard = shards; *shard; ++shard) {
    for (auto* table = *shard; *table; ++table) index_table(*table, imports);
  }
  Ref capsule(PyCapsule_New(reinterpret_cast<void*>(find_for_another_module), kTypesCapsule, nullptr));
  checked(PyObject_SetAttrString(package, "_bindwright_types", capsule));
  return declared_types;
}

bool has_type(std::string_view key) {
  auto found = by_key.find(key);
  return found != by_key.end() && found->second->table;
}

Type* find_type(std::string_view key) {
  auto found = by_key.find(key);
  if (found == by_key.end()) raise(PyExc_ImportError, "no type '%s' in the tables", std::string(key).c_str());
  if (!found->second->is_parsed) parse_type(*found->second);
  return found->second;
}

Type* find_class(PyObject* python) {
  for (Type* type : declared_types) {
    if (type->kind == TableKind::Class && as_python(type->python) == python) return type;
  }
  return nullptr;
}

void register_if_polymorphic(Type* type) {
  if (type->can(Operation::Dynamic)) by_cpp_type[*type->cpp] = type;
}

Type* find_polymorphic_type(const std::type_info& cpp) {
  auto [cached, is_new] = by_type_info_address.try_emplace(&cpp, nullptr);
  if (is_new) {
    auto found = by_cpp_type.find(cpp);
    if (found != by_cpp_type.end()) cached->second = found->second;
  }
  return cached->second;
}

}  // namespace bwrt
