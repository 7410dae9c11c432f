// The tables, as the runtime holds them once they are parsed.
#pragma once

#include <bindwright/table.h>

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "python.h"

namespace bwrt {

// Kinds up to StringView travel in the slot itself. The others travel by address.
enum class Kind : std::uint8_t {
  Void,
  Nothing,
  Bool,
  Char,
  Int,
  Float,
  Enum,
  CString,
  StringView,
  String,
  Text,
  Class,
  Sequence,
  Span,
  Mapping,
  Set,
  Optional,
  Variant,
  Tuple,
  Unique,
  Shared,
  Function,
  Caster,
  Callable,
  Namespace,
};

// The words of a spec, in the order of `flag_words` in signature.cc.
enum Flag : std::uint64_t {
  // Of a parameter or result.
  kConst = 1ull << 0,      // read-only
  kRef = 1ull << 1,        // by reference
  kPtr = 1ull << 2,        // by pointer, so None is null
  kNonNull = 1ull << 3,    // None is refused
  kBytes = 1ull << 4,      // strings become bytes
  kTextKeys = 1ull << 5,   // ... but not the keys of a mapping
  kOut = 1ull << 6,        // not passed, but returned
  kInOut = 1ull << 7,      // passed and returned
  kHidden = 1ull << 8,     // not passed
  kOptional = 1ull << 9,   // may be left out
  kKeep = 1ull << 10,      // C++ may store it
  kLends = 1ull << 11,     // the result may point into it
  kConsumed = 1ull << 12,  // C++ takes ownership
  kMoved = 1ull << 13,     // C++ moves from it
  kOwned = 1ull << 14,     // Python takes ownership
  kRecalls = 1ull << 15,   // the call invalidates what it lent
  kExpires = 1ull << 16,   // the call destroys it
  kBuffer = 1ull << 17,    // a pointer to several values
  kTag = 1ull << 18,       // the class itself is the argument
  kSelf = 1ull << 19,
  kCount = 1ull << 20,     // the length of the buffers that link to it
  kSized = 1ull << 21,     // text whose length is passed too
  kCopied = 1ull << 22,    // a reference result that is copied
  kDetached = 1ull << 23,  // a result that keeps nothing alive
  kFilled = 1ull << 24,    // it may come back pointing at `self`
  // Of a function.
  kStatic = 1ull << 25,
  kVirtual = 1ull << 26,
  kOperator = 1ull << 27,  // a mismatch gives NotImplemented
  kImplicit = 1ull << 28,  // a converting constructor
  kNoGil = 1ull << 29,
  kNoExcept = 1ull << 30,
  kNext = 1ull << 31,  // the __next__ of a Range
  kField = 1ull << 32,
  kAt = 1ull << 33,  // a field whose entry has an offset, not a thunk
  // Of a type. With kConst, all its views are read-only.
  kPrivate = 1ull << 34,  // unknown to other modules
  kPoints = 1ull << 35,   // can hold a pointer or view
  kHandle = 1ull << 36,   // trivially copyable, and holds a pointer
  kTrivial = 1ull << 37,
  kScoped = 1ull << 38,
  kSigned = 1ull << 39,
  kStable = 1ull << 40,   // growing it moves no element
  kFixed = 1ull << 41,    // its length never changes
  kMutates = 1ull << 42,  // has members that invalidate what it lent
  kVirtualDestructor = 1ull << 43,
  kException = 1ull << 44,
  kImported = 1ull << 45,
  kCustomDeleter = 1ull << 46,
  kUnnamed = 1ull << 47,  // not an attribute of any scope
  kPointerApi = 1ull << 48,
  kThreads = 1ull << 49,  // the library starts threads
  kPath = 1ull << 50,
  kWide = 1ull << 51,
  kWeak = 1ull << 52,
};

struct Type;

// A type in one place: a parameter, a result or an element.
struct Use {
  Kind kind = Kind::Void;
  int link = 0;  // the slot of this buffer's count
  std::uint64_t flags = 0;
  Type* type = nullptr;
  PyObject* name = nullptr;
  PyObject* default_value = nullptr;
  Overload* default_maker = nullptr;
  std::size_t least = 0;  // the shortest buffer that will do
  Deleter deleter = nullptr;

  bool is(std::uint64_t any) const { return flags & any; }
};

struct Overload {
  Thunk thunk = nullptr;
  std::uint64_t flags = 0;
  int least = 0, most = 0;  // how many arguments Python may pass
  bool plain = false;       // needs no temporaries and no lifetime work
  bool transfers = false;   // loading an argument may take it away from Python
  bool has_outputs = false;
  bool has_strings = false;
  std::size_t given = 0;  // what slot 0 tells the thunk when nothing is left out: the count, or an offset
  std::vector<Use> params;
  Use result;
  PyObject* name = nullptr;

  bool is(std::uint64_t any) const { return flags & any; }
};

// The `@` entries of a table, in the order of `operation_words` in registry.cc.
enum Operation {
  opNew,
  opMake,
  opCopy,
  opMove,
  opType,
  opDynamic,
  opShare,
  opRetain,
  opCatch,
  opArray,
  opSize,
  opAt,
  opSet,
  opAppend,
  opSink,
  opErase,
  opClear,
  opData,
  opResize,
  opReserve,
  opCapacity,
  opEach,
  opFind,
  opGet,
  opRelease,
  opLoad,
  opCast,
  kOperationCount,
};

struct Base {
  Type* type;
  Upcast upcast;
  bool is_virtual;
};

struct Ancestor {
  Type* type;
  std::ptrdiff_t offset;
};

struct Function;

struct Type {
  std::uint32_t layout_version = kLayoutVersion;  // modules share types only if this agrees
  Kind kind = Kind::Void;
  bool ready = false;
  bool reaches_python = false;  // it or a base has `reaches`
  std::uint64_t flags = 0;
  PyTypeObject* python = nullptr;
  long long lowest = 0;
  unsigned long long highest = 0;
  std::size_t size = 0;
  Deleter destroy = nullptr;
  std::vector<Ancestor> ancestors;  // those at a fixed offset
  Function* constructors = nullptr;
  Function* subclass_constructors = nullptr;
  std::string_view key;
  const Entry* table = nullptr;
  std::vector<Use> parts;  // elements, alternatives, or the pointee
  std::vector<Base> bases;
  std::vector<std::pair<Type*, Upcast>> derived;  // with the cast down to each
  std::vector<const Entry*> conversions;
  std::vector<Thunk> reaches;  // each visits the Python objects that one field holds
  Thunk operations[kOperationCount] = {};
  Deleter destroy_array = nullptr;
  Deleter destroy_subclass = nullptr;
  Deleter unload = nullptr;
  const std::type_info* cpp = nullptr;
  void* registration = nullptr;  // pybind11's record of the class
  PyObject* exception = nullptr;
  std::vector<PyObject*> first_enumerators;  // by value; the others are in the map
  std::unique_ptr<std::unordered_map<long long, PyObject*>> enumerators;

  static constexpr std::uint32_t kLayoutVersion = 0xb1d00002;

  bool is(std::uint64_t any) const { return flags & any; }
  bool can(Operation operation) const { return operations[operation] != nullptr; }
  const char* name() const;

  // Runs an operation on up to three operands, and gives its result.
  Slot run(Operation operation, Slot first = {}, Slot second = {}, Slot third = {}) const;
};

inline Slot slot_of(const void* address) {
  Slot slot{};
  slot.p = const_cast<void*>(address);
  return slot;
}

inline Slot slot_of_number(long long number) {
  Slot slot{};
  slot.i = number;
  return slot;
}

inline bool is_number(Kind kind) { return kind >= Kind::Bool && kind <= Kind::Float; }
inline bool is_container(Kind kind) { return kind >= Kind::Sequence && kind <= Kind::Set; }
inline bool is_subtype(const Type* derived, const Type* base) {
  return derived == base || PyType_IsSubtype(derived->python, base->python);
}

inline bool are_related(const Type* one, const Type* other) {
  return one == other || (one->python && other->python && (is_subtype(one, other) || is_subtype(other, one)));
}

// signature.cc
std::string_view cut(std::string_view& text, std::string_view separator);
std::uint64_t parse_flags(std::string_view words);
Overload parse_overload(std::string_view spec, Type* scope);
PyObject* parse_literal(std::string_view literal);

// registry.cc
bool has_type(std::string_view key);
Type* find_type(std::string_view key);
Type* find_type(const std::type_info& cpp);
PyTypeObject* python_type(Type* type);
void index_tables(PyObject* imports);
extern PyObject* package;
extern std::vector<Type*> declared_types;
extern std::uint64_t module_flags;

// scopes.cc
void create_python_type(Type* type);
PyObject* populate(PyObject*, PyObject* arguments);

}  // namespace bwrt
