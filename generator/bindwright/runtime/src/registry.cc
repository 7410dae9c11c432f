// Finds types by key. A table is only indexed at import, and parsed when something needs it.
#include <cstring>
#include <typeindex>

#include "convert.h"

namespace bwrt {

PyObject* package = nullptr;
std::vector<Type*> declared_types;
std::uint64_t module_flags = 0;

namespace {

using Registry = std::unordered_map<std::string_view, Type*>;

// Never destroyed: objects may be released after static destructors have run.
Registry& by_key = *new Registry;
auto& by_cpp_type = *new std::unordered_map<std::type_index, Type*>;
auto& by_type_info_address = *new std::unordered_map<const std::type_info*, Type*>;

constexpr std::string_view kind_words =
    "void nothing bool char int float enum cstr strview string text class sequence span mapping set "
    "optional variant tuple unique shared function caster callable namespace";

constexpr std::string_view operation_words =
    "new make copy move type dynamic share retain catch array "
    "size at set append sink erase clear data resize reserve capacity each find get release load cast";

int index_of(std::string_view word, std::string_view words) {
  for (int index = 0; !words.empty(); ++index) {
    if (cut(words, " ") == word) return index;
  }
  return -1;
}

void set_range(Type& type, std::size_t size, bool is_signed) {
  type.size = size;
  type.highest = ~0ull >> (64 - 8 * size + is_signed);
  type.lowest = is_signed ? -static_cast<long long>(type.highest) - 1 : 0;
  if (is_signed) type.flags |= kSigned;
}

void add_builtins() {
  struct Builtin {
    const char* key;
    Kind kind;
    std::size_t size;
  };
  static const Builtin builtins[] = {
      {"void", Kind::Void, 1},     {"nothing", Kind::Nothing, 1},
      {"bool", Kind::Bool, 1},     {"char", Kind::Char, 1},
      {"char16", Kind::Char, 2},   {"char32", Kind::Char, 4},
      {"i8", Kind::Int, 1},        {"i16", Kind::Int, 2},
      {"i32", Kind::Int, 4},       {"i64", Kind::Int, 8},
      {"u8", Kind::Int, 1},        {"u16", Kind::Int, 2},
      {"u32", Kind::Int, 4},       {"u64", Kind::Int, 8},
      {"f32", Kind::Float, 4},     {"f64", Kind::Float, 8},
      {"cstr", Kind::CString, 0},  {"strview", Kind::StringView, 0},
      {"string", Kind::String, 0}, {"callable", Kind::Callable, 0},
  };
  for (const Builtin& builtin : builtins) {
    Type* type = by_key[builtin.key] = new Type;
    type->key = builtin.key;
    type->kind = builtin.kind;
    type->size = builtin.size;
    type->ready = true;
    if (builtin.kind == Kind::Int) set_range(*type, builtin.size, builtin.key[0] == 'i');
  }
  by_key["string"]->destroy = [](void* text) { delete static_cast<std::string*>(text); };
}

void add_base(Type& type, const Base& base) {
  type.bases.push_back(base);
  type.reaches_python |= base.type->reaches_python;
  if (base.is_virtual) return;
  // Converting to a base that is not virtual only adds an offset, so any address will do.
  alignas(64) static char anywhere;
  std::ptrdiff_t offset = static_cast<char*>(base.upcast(&anywhere)) - &anywhere;
  type.ancestors.push_back({base.type, offset});
  for (const Ancestor& further : base.type->ancestors)
    type.ancestors.push_back({further.type, offset + further.offset});
}

void read_operations(Type& type) {
  for (const Entry* entry = type.table + 1; entry->spec; ++entry) {
    if (entry->spec[0] != '@') continue;
    std::string_view rest = entry->spec + 1;
    std::string_view word = cut(rest, " ");
    if (word == "destroy") {
      type.destroy = entry->deleter;
    } else if (word == "destroy_array") {
      type.destroy_array = entry->deleter;
    } else if (word == "destroy_subclass") {
      type.destroy_subclass = entry->deleter;
    } else if (word == "unload") {
      type.unload = entry->deleter;
    } else if (word == "base") {
      Type* base = find_type(cut(rest, " "));
      add_base(type, {base, entry->upcast, rest == "virtual"});
    } else if (word == "downcast") {
      find_type(rest)->derived.emplace_back(&type, entry->upcast);
    } else if (word == "reach") {
      type.reaches.push_back(entry->thunk);
      type.reaches_python = true;
    } else if (word == "convert") {
      type.conversions.push_back(entry);
    } else if (int operation = index_of(word, operation_words); operation >= 0) {
      type.operations[operation] = entry->thunk;
    }
  }
}

void prepare(Type& type) {
  type.ready = true;
  if (std::strchr(type.table->spec, '(')) type.parts = parse_overload(type.table->spec, &type).params;
  read_operations(type);
  if (!type.can(opMove)) type.operations[opMove] = type.operations[opCopy];
  if (type.kind == Kind::Enum) set_range(type, type.parts[0].type->size, type.parts[0].type->is(kSigned));
  if (type.can(opType)) {
    Slot described = type.run(opType);
    type.cpp = static_cast<const std::type_info*>(described.p);
    if (type.kind != Kind::Enum) type.size = described.n;
    if (type.can(opDynamic)) by_cpp_type[*type.cpp] = &type;
  }
}

Type* find_imported(std::string_view key, PyObject* imports) {
  std::string_view module_name = cut(key, ":");
  Ref capsule(PyObject_GetItem(imports, Ref(decode(module_name))));
  auto find = reinterpret_cast<Type* (*)(const char*)>(PyCapsule_GetPointer(capsule, "bindwright.types"));
  Type* type = find(std::string(key).c_str());
  if (!type || type->layout_version != Type::kLayoutVersion) {
    raise(PyExc_ImportError, "%s does not have the %s that this module was built with; rebuild both",
          std::string(module_name).c_str(), std::string(key).c_str());
  }
  if (type->can(opDynamic)) by_cpp_type[*type->cpp] = type;
  return type;
}

Type* find_for_another_module(const char* key) {
  return guarded<Type*>([&] {
    Type* type = find_type(key);
    python_type(type);
    return type;
  });
}

}  // namespace

void index_tables(PyObject* imports) {
  add_builtins();
  for (auto* shard = shards; *shard; ++shard) {
    for (auto* table = *shard; *table; ++table) {
      std::string_view spec = (*table)->spec;
      std::string_view head = cut(spec, " | ");
      std::string_view kind = cut(head, " ");
      std::string_view key = cut(head, "(");
      std::uint64_t flags = parse_flags(spec);
      if (flags & kImported) {
        by_key[key] = find_imported(key, imports);
        continue;
      }
      Type* type = new Type;
      type->kind = static_cast<Kind>(index_of(kind, kind_words));
      type->key = key;
      type->flags = flags;
      type->table = *table;
      declared_types.push_back(type);
      if (type->kind == Kind::Namespace) {
        module_flags |= flags;
      } else {
        by_key[key] = type;
      }
    }
  }
  Ref capsule(PyCapsule_New(reinterpret_cast<void*>(find_for_another_module), "bindwright.types", nullptr));
  checked(PyObject_SetAttrString(package, "_bindwright_types", capsule));
}

bool has_type(std::string_view key) {
  auto found = by_key.find(key);
  return found != by_key.end() && found->second->table;
}

Type* find_type(std::string_view key) {
  auto found = by_key.find(key);
  if (found == by_key.end()) raise(PyExc_ImportError, "no type '%s' in the tables", std::string(key).c_str());
  if (!found->second->ready) prepare(*found->second);
  return found->second;
}

Type* find_type(const std::type_info& cpp) {
  auto [cached, is_new] = by_type_info_address.try_emplace(&cpp, nullptr);
  if (is_new) {
    auto found = by_cpp_type.find(cpp);
    if (found != by_cpp_type.end()) cached->second = found->second;
  }
  return cached->second;
}

PyTypeObject* python_type(Type* type) {
  if (!type->python) create_python_type(type);
  return type->python;
}

const char* Type::name() const { return python ? python->tp_name : "this C++ type"; }

Slot Type::run(Operation operation, Slot first, Slot second, Slot third) const {
  if (!can(operation)) raise(PyExc_TypeError, "%s does not support this operation", name());
  Slot slots[] = {{}, first, second, third};
  operations[operation](slots);
  return slots[0];
}

}  // namespace bwrt
