// A C++ type, parsed from its table.
#pragma once

#include <bindwright/table.h>

#include <cstdint>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "python/api.h"
#include "tables/flags.h"
#include "tables/use.h"
#include "vocabulary.h"
#include "tables/contract.h"

namespace bwrt {

struct Function;
struct Instance;
struct Links;

// A direct base class.
struct Base {
  Type* type;
  Upcast upcast;
  bool is_virtual;
};

// A direct or indirect base that is always at the same offset, because no virtual base leads to it.
struct Ancestor {
  Type* type;
  std::ptrdiff_t offset;
};

// A bound class that derives from a polymorphic one.
struct Descendant {
  Type* type;
  Upcast downcast;  // gives null if the object is not of that class
};

// A field that owns memory.
struct StorageField {
  Thunk search;  // null if it cannot be searched
  bool holds_pointers;
  FieldNames names;  // that contracts know it by
};

// Types are never freed. A module that imports another uses that one's, so both must agree on this structure, on
// those of objects/, and on the vocabulary. Change the number whenever one of those structures changes.
constexpr std::uint32_t kLayoutVersion = 0xb1d00005 ^ kVocabularyChecksum;

// A larger wrapper would not come from Python's allocator, and would have little to gain.
constexpr std::size_t kLargestRoom = 400;

struct Type {
  std::uint32_t layout_version = kLayoutVersion;  // first, so that any version can read it
  TableKind kind = TableKind::Void;
  bool is_parsed = false;         // until then, only `kind`, `flags`, `key` and `table` are set
  bool reaches_python = false;    // it or a base has `reaches`
  bool has_storage = false;       // it or a base has `storage`
  bool has_offset_bases = false;  // one of `ancestors` is at another address
  bool has_rooms = false;         // the values that Python makes go inside their wrappers
  TypeFlags flags;
  PyTypeObject* python = nullptr;  // null until python_type() is first asked for it
  long long lowest = 0;            // the range of an integer or enum
  unsigned long long highest = 0;
  std::size_t size = 0;                // 0 for a class that is declared and never defined
  Deleter destroy = nullptr;           // null if Python cannot delete one
  Deleter destruct = nullptr;          // ends one that is in a room; null if that takes nothing
  Instance* spare_instance = nullptr;  // a block with a room, which is waiting to be used again
  Links* shared_links = nullptr;
  std::size_t wrapper_count = 0;  // of those whose value is not in a room
  std::vector<Ancestor> ancestors;
  Function* constructors = nullptr;
  Function* subclass_constructors = nullptr;  // these make the overrider, for a Python subclass
  std::string_view key;                       // its name in rows
  const Entry* table = nullptr;               // null for a built-in type
  std::vector<Use> parts;                     // elements, alternatives, the pointee, or an enum's underlying type
  std::vector<Base> bases;
  std::vector<Type*> derived;  // the classes that have it among their `bases`
  std::vector<Descendant> descendants;
  std::vector<const Entry*> conversions;  // the rows of its conversion operators
  std::vector<Thunk> reaches;             // each visits the Python objects that one field holds
  std::vector<StorageField> storage;
  Thunk operations[kOperationCount] = {};  // null where it has none, and for those that have a member here
  Deleter destroy_array = nullptr;
  Deleter destroy_subclass = nullptr;
  Deleter unload = nullptr;
  const std::type_info* cpp = nullptr;
  void* registration = nullptr;              // pybind11's record of the class
  PyObject* exception = nullptr;             // the class that Python catches, if C++ throws this type
  std::vector<PyObject*> small_enumerators;  // a cache, indexed by value
  std::unique_ptr<std::unordered_map<long long, PyObject*>> other_enumerators;

  // Whether it has at least one of these flags.
  bool is(TypeFlags any) const { return flags.has_any(any); }
  // Its name for messages.
  const char* name() const;

  Thunk& thunk(Operation operation) { return operations[static_cast<std::size_t>(operation)]; }
  Thunk thunk(Operation operation) const { return operations[static_cast<std::size_t>(operation)]; }
  bool can(Operation operation) const { return thunk(operation) != nullptr; }
  // Runs an operation on up to three operands, and gives its result. Raises if the type does not have it.
  Slot run(Operation operation, Slot first = {}, Slot second = {}, Slot third = {}) const;
  // Runs Copy or Move. The new value goes in `room`, unless that is null.
  void* run_in(void* room, Operation operation, void* value) const;
};

// Hook: makes the class or enum, and sets `type->python`.
inline void (*create_python_type)(Type* type) = nullptr;

// A container's class is made only when it is first needed, which keeps the import short.
inline PyTypeObject* python_type(Type* type) {
  if (!BW_LIKELY(type->python)) create_python_type(type);
  return type->python;
}

// A class of ours is followed by a pointer to its Type.
inline Type*& type_slot(PyObject* python) {
  return *reinterpret_cast<Type**>(reinterpret_cast<char*>(python) + sizeof(PyHeapTypeObject));
}

// The type as a plain value, with no flags.
inline Use use_of(Type* type) {
  Use use;
  use.type = type;
  use.kind = type->kind;
  return use;
}

// Whether a rule has a condition for an object that is passed here.
inline bool needs_check(const Use& use) { return use.type->can(Operation::Check) && !use.is(UseFlag::Unchecked); }

inline bool is_subtype(const Type* derived, const Type* base) {
  return derived == base || PyType_IsSubtype(derived->python, base->python);
}

inline bool are_related(const Type* one, const Type* other) {
  return one == other || (one->python && other->python && (is_subtype(one, other) || is_subtype(other, one)));
}

// Whether an integer or enum type can hold the value.
BW_INLINE bool fits(const Type& type, long long value) {
  return value < 0 ? value >= type.lowest : static_cast<unsigned long long>(value) <= type.highest;
}

// Whether the objects in a value of this type are only pointed to, so that a copy would not do.
bool holds_pointers(const Type& type);

// For when another module's C++ can delete objects of the class. This applies to those derived from it too.
void keep_on_heap(Type& type);

void* upcast_through_virtual_bases(Type* from, void* value, Type* to);

// The address of the `to` inside a `from`, or null if that is not one of its bases.
inline void* upcast(Type* from, void* value, Type* to) {
  if (BW_LIKELY(from == to)) return value;
  for (const Ancestor& ancestor : from->ancestors) {
    if (ancestor.type == to) return static_cast<char*>(value) + ancestor.offset;
  }
  return upcast_through_virtual_bases(from, value, to);
}

}  // namespace bwrt
