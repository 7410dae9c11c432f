// C++ exceptions as Python's, and the helpers that thunks call to raise.
#include <cxxabi.h>

#include <stdexcept>

#include "call.h"

namespace bwrt {

namespace {

// Thrown by thunks, which may be running without the GIL.
struct Failure : std::exception {
  Failure(std::string name, std::string text, long long code, bool is_status)
      : exception_or_key(std::move(name)), message(std::move(text)), code(code), is_status(is_status) {}
  const char* what() const noexcept override { return message.c_str(); }
  std::string exception_or_key, message;
  long long code;
  bool is_status;
};

// The library's exception classes, bases first.
auto& exception_types = *new std::vector<Type*>;

void set_error(PyObject* type, std::string_view message) { PyErr_SetObject(type, Ref(decode(message))); }

void set_failure(const Failure& failure) {
  if (!failure.is_status) {
    Ref builtins(PyImport_ImportModule("builtins"));
    return set_error(Ref(PyObject_GetAttrString(builtins, failure.exception_or_key.c_str())), failure.message);
  }
  Ref error = support("_exceptions.status_error", "(sLN)", failure.exception_or_key.c_str(), failure.code,
                      decode(failure.message));
  PyErr_SetObject(reinterpret_cast<PyObject*>(Py_TYPE(error.get())), error);
}

template <class Standard>
bool is(const std::exception& error) {
  return dynamic_cast<const Standard*>(&error);
}

PyObject* standard_class(const std::exception& error) {
  if (is<std::bad_alloc>(error)) return PyExc_MemoryError;
  if (is<std::out_of_range>(error)) return PyExc_IndexError;
  if (is<std::overflow_error>(error)) return PyExc_OverflowError;
  bool is_bad_value = is<std::invalid_argument>(error) || is<std::domain_error>(error) ||
                      is<std::length_error>(error) || is<std::range_error>(error);
  return is_bad_value ? PyExc_ValueError : PyExc_RuntimeError;
}

// Sets the error if it is of one of the library's own classes. `error` is null if it is no std::exception.
bool set_library_error(std::exception* error) {
  for (auto type = exception_types.rbegin(); type != exception_types.rend(); ++type) {
    void* caught = (*type)->run(opCatch, slot_of(error)).p;
    if (!caught) continue;
    // The wrapper borrows from the C++ exception, which it keeps alive.
    Frame frame;
    std::vector<Ref> thrown;
    frame.sources = &thrown;
    frame.own(new std::exception_ptr(std::current_exception()),
              [](void* held) { delete static_cast<std::exception_ptr*>(held); });
    Giving giving;
    giving.sources = &thrown;
    Ref wrapper(wrap_borrowed(*type, caught, giving));
    Ref message = error ? Ref(decode(error->what())) : support("_exceptions.message_of", "(O)", wrapper.get());
    Ref raised(PyObject_CallOneArg((*type)->exception, message));
    checked(PyObject_SetAttrString(raised, "_cpp", wrapper));
    PyErr_SetObject((*type)->exception, raised);
    return true;
  }
  return false;
}

void set_error_for(std::exception& error) {
  if (typeid(error) == typeid(PythonError)) return static_cast<PythonError&>(error).restore();
  if (typeid(error) == typeid(Failure)) return set_failure(static_cast<Failure&>(error));
  if (!restore_pybind11_error(error) && !set_library_error(&error)) set_error(standard_class(error), error.what());
}

void set_current_error() {
  if (set_library_error(nullptr)) return;
  try {
    throw;
  } catch (const char* message) {
    set_error(PyExc_RuntimeError, message);
  } catch (const std::string& message) {
    set_error(PyExc_RuntimeError, message);
  } catch (...) {
    const std::type_info* thrown = abi::__cxa_current_exception_type();
    std::unique_ptr<char, Deleter> name(
        thrown ? abi::__cxa_demangle(thrown->name(), nullptr, nullptr, nullptr) : nullptr, std::free);
    PyErr_Format(PyExc_RuntimeError, "C++ threw %s", name ? name.get() : "an exception");
  }
}

template <class Set>
void translate(Set set) noexcept {
  try {
    set();
  } catch (const PythonError& error) {
    error.restore();
  } catch (...) {
    PyErr_NoMemory();
  }
}

}  // namespace

void translate_exception() noexcept { translate(set_current_error); }

void translate_exception(std::exception& error) noexcept {
  translate([&] { set_error_for(error); });
}

void create_exception(Type& type, PyObject* scope, PyObject* name) {
  Ref bases(PyList_New(0));
  for (const Base& base : type.bases) {
    if (base.type->exception) checked(PyList_Append(bases, base.type->exception));
  }
  std::string_view builtin = "RuntimeError";
  for (const Entry* entry = type.table + 1; entry->spec; ++entry) {
    if (starts_with(entry->spec, "@catch ")) builtin = entry->spec + 7;
  }
  type.exception =
      support("_exceptions.exception_class", "(OOON)", scope, name, bases.get(), decode(builtin)).release();
  if (type.can(opCatch)) exception_types.push_back(&type);
}

void report_unraisable() noexcept {
  if (!python_is_usable()) return;
  Gil gil;
  PyObject *type, *value, *traceback;
  PyErr_Fetch(&type, &value, &traceback);
  guarded([]() -> PyObject* { throw; });
  PyErr_WriteUnraisable(nullptr);
  PyErr_Restore(type, value, traceback);
}

void fail(const char* exception, const char* message) { throw Failure{exception, message, 0, false}; }

void fail_status(const char* key, long long code, const char* message, std::size_t size) {
  throw Failure{key, std::string(message, size), code, true};
}

void fail_status(const char* key, long long code, const char* message) {
  throw Failure{key, message ? message : "", code, true};
}

}  // namespace bwrt
