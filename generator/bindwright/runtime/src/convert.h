// Conversion between Python objects and slots, in both directions.
#pragma once

#include <cstring>

#include "object.h"

namespace bwrt {

constexpr std::size_t kPlainSlots = 10;
constexpr int kInlineStrings = 3;

// Overloads are tried once for each of these, in order.
enum class Pass : std::uint8_t { Exact, Standard, Implicit };

// The temporaries of one call.
class Frame {
 public:
  Frame() = default;
  Frame(const Frame&) = delete;
  ~Frame() {
    if (count_) clear();
  }

  void* own(void* temporary, Deleter deleter);
  PyObject* own(Ref reference);
  std::string* new_string(const char* data, std::size_t size);
  void clear();

  // Notes that the loaded value points into `source`.
  void depends_on(PyObject* source) {
    if (sources) sources->push_back(share(source));
  }

  bool refuse(const char* reason) {
    why = reason;
    return false;
  }

  Pass pass = Pass::Exact;
  bool rehearsal = false;               // nothing may be taken from Python yet
  bool keeps_temporaries = true;        // whether `sources` takes converted values too
  const char* why = nullptr;            // a better reason for a mismatch than the types alone
  std::vector<Ref>* sources = nullptr;  // if set, takes all that must outlive the call
  std::vector<Object*> transferred;

 private:
  struct Temporary {
    void* value;
    Deleter deleter;
  };
  void push(Temporary temporary);

  static constexpr int kInline = 4;
  Temporary first_[kInline];
  int count_ = 0;
  std::vector<Temporary> rest_;
};

// What may be done with a C++ value that is given to Python.
enum class Mode : std::uint8_t { Take, Move, Copy, Borrow };

struct Giving {
  Mode mode = Mode::Borrow;
  bool read_only = false;
  bool bytes = false;
  bool text_keys = false;
  bool fragile = false;
  Object* lender = nullptr;
  const std::vector<Ref>* sources = nullptr;
  std::vector<Ref>* lent = nullptr;  // if set, takes each new borrowed wrapper
};

// load.cc. A mismatch gives false; an error throws.
bool load(const Use& use, PyObject* python, Slot& slot, Frame& frame);
bool load_text(PyObject* python, Slot& slot, Frame& frame);
void load_default(const Use& use, Slot& slot, Frame& frame);
void load_or_raise(const Use& use, PyObject* python, Slot& slot, Frame& frame);

// load_object.cc
bool load_object(const Use& use, PyObject* python, Slot& slot, Frame& frame);
bool load_unique(const Use& use, PyObject* python, Slot& slot, Frame& frame);
bool load_shared(const Use& use, PyObject* python, Slot& slot, Frame& frame);
void* pointer_to(PyObject* python, Type* type, Object*& object);

// load_container.cc
bool load_container(const Use& use, PyObject* python, Slot& slot, Frame& frame);
bool load_buffer(const Use& use, PyObject* python, Slot& slot, Frame& frame);
void write_back(const Use& use, PyObject* python, Slot slot);
const char* buffer_format(const Type& type);
Slot read_number(const Type& type, const void* address);

// cast.cc. Each gives a new reference, or throws.
PyObject* to_python(const Use& use, Slot slot, const Giving& giving);
PyObject* container_to_python(const Type& type, void* value, const Giving& giving);
PyObject* enum_to_python(Type* type, long long value);
PyObject* result_to_python(const Overload& overload, Slot* slots, Giving& giving);

// cast_object.cc
PyObject* object_to_python(const Use& use, void* value, const Giving& giving);
PyObject* unique_to_python(Type& type, void* value, const Giving& giving);
PyObject* shared_to_python(const Type& type, void* value, const Giving& giving);
PyObject* wrap_borrowed(Type* type, void* value, const Giving& giving);
PyObject* wrap_owned(Type* type, void* value, const Giving& giving, Deleter deleter = nullptr);
PyObject* copy_of(Object* object);
PyObject* copy_if_borrowed(PyObject*, PyObject* python);

// Calls `visit(part, slot)` for each element, key and value, or alternative, of a C++ value.
struct Walker {
  void (*visit)(Walker*, Slot*);
};

template <class Visit>
void walk(Thunk each, void* value, Visit visit) {
  struct Typed : Walker {
    Visit& body;
  } walker{{[](Walker* self, Slot* slots) {
             auto* typed = static_cast<Typed*>(self);
             typed->body(static_cast<int>(slots[2].i), slots[0]);
           }},
           visit};
  Slot slots[4] = {{}, slot_of(value), {}, slot_of(static_cast<Walker*>(&walker))};
  each(slots);
}

template <class Visit>
void walk(const Type& type, void* value, Visit visit) {
  if (!type.can(opEach)) raise(PyExc_TypeError, "%s cannot be read", type.name());
  walk(type.operations[opEach], value, visit);
}

// Whether the objects in a value of this type are only pointed to, so that a copy would not do.
bool holds_pointers(const Type& type);

// views.cc
extern int live_exports;
extern PyBufferProcs sequence_buffer;
PyMethodDef* view_methods(const Type& type);

// The value of a small int, read in place.
BW_INLINE bool small_int(PyObject* python, long long& value) {
  auto* number = reinterpret_cast<PyLongObject*>(python);
#if PY_VERSION_HEX >= 0x030C0000
  if (!PyUnstable_Long_IsCompact(number)) return false;
  value = PyUnstable_Long_CompactValue(number);
#else
  Py_ssize_t digits = Py_SIZE(python);
  if (digits < -1 || digits > 1) return false;
  value = digits ? digits * static_cast<long long>(number->ob_digit[0]) : 0;
#endif
  return true;
}

BW_INLINE bool fits(const Type& type, long long value) {
  return value < 0 ? value >= type.lowest : static_cast<unsigned long long>(value) <= type.highest;
}

}  // namespace bwrt
