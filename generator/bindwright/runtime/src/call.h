// Calling C++ from Python.
#pragma once

#include "convert.h"

namespace bwrt {

// A Python callable over the consecutive entries that share a name.
struct Function {
  PyObject_HEAD vectorcallfunc vectorcall;
  Overload* overloads;  // null until the first call
  Overload* overloads_end;
  const Entry* entries;
  const Entry* entries_end;
  Type* scope;
  PyObject* name;
};

// function.cc
void create_function_types();
Function* new_function(const Entry* first, const Entry* end, Type* scope, PyObject* name);
bool is_binding(PyObject* python);
void parse_entries(Function* function);
PyObject* describe(PyObject* function, void* attribute);
PyTypeObject* make_type(const char* name, int size, unsigned long flags, PyType_Slot* slots);

template <class Pointer>
PyType_Slot python_slot(int id, Pointer pointer) {
  return {id, reinterpret_cast<void*>(pointer)};
}

// property.cc
void create_property_types();
PyObject* new_property(Function* getter, Function* setter, bool is_static);
bool is_static_property(PyObject* python);

// fields.cc
Thunk field_thunk(const Overload& access);

// call.cc
PyObject* call_function(PyObject* function, PyObject* const* args, std::size_t count, PyObject* names);
vectorcallfunc fastest_call(const Function& function);
PyObject* construct(Type* type, PyObject* const* args, std::size_t count, PyObject* names);
void initialise(Type* type, PyObject* const* args, std::size_t count, PyObject* names);

struct Arguments {
  PyObject* const* values;
  std::size_t count;  // of those given by position
  PyObject* names;
};

// attempt.cc. Gives null if the arguments do not match. A constructor fills `target` in.
PyObject* try_overload(const Overload& overload, Arguments arguments, Frame& frame, Object* target);

// overloads.cc
PyObject* resolve_and_call(Function* function, Arguments arguments, Object* target = nullptr);
PyObject* convert_implicitly(Type* type, PyObject* python);

// callback.cc
extern bool errors_are_waiting;
void raise_waiting_error();

// While one of these lives, the next virtual call of that name on the object runs C++'s own version.
class BaseCall {
 public:
  BaseCall(const Object* object, const Overload& overload)
      : is_active_(object && object->overrider() && overload.is(kVirtual)) {
    if (is_active_) begin(object, overload);
  }
  ~BaseCall() {
    if (is_active_) end();
  }

 private:
  static void begin(const Object* object, const Overload& overload);
  static void end();
  bool is_active_;
};

// errors.cc
void create_exception(Type& type, PyObject* scope, PyObject* name);

// pointer.cc
void add_pointer_api(Type& type);
void add_pointer_class();
PyObject* construct_as_pointer(Type* type, PyObject* argument);
PyObject* null_handle(Type* type);

// A std::string result is built in place.
struct StringResult {
  alignas(std::string) char storage[sizeof(std::string)];
};

}  // namespace bwrt
