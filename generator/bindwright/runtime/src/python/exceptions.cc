// This also defines the functions of table.h that raise.
#include "python/exceptions.h"

#include <bindwright/table.h>
#include <cxxabi.h>

#include <cstdlib>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "python/errors.h"
#include "python/gil.h"
#include "python/reference.h"
#include "python/support.h"
#include "python/text.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Thunks may be running without the GIL, so what they throw has no Python object in it.
struct ThunkFailure : std::exception {
  ThunkFailure(std::string class_name, std::string message, std::optional<long long> status_code)
      : class_name(std::move(class_name)), message(std::move(message)), status_code(status_code) {}
  const char* what() const noexcept override { return message.c_str(); }

  std::string class_name;  // in the package if there is a status code, and otherwise among the built-ins
  std::string message;
  std::optional<long long> status_code;
};

void set_error(PyObject* type, std::string_view message) { PyErr_SetObject(type, Ref(decode(message))); }

void set_failure(const ThunkFailure& failure) {
  const char* class_name = failure.class_name.c_str();
  if (failure.status_code) {
    Ref error = support("_exceptions.status_error", "(sLN)", class_name, *failure.status_code, decode(failure.message));
    PyErr_SetObject(as_python(Py_TYPE(error.get())), error);
  } else {
    Ref builtins(PyImport_ImportModule("builtins"));
    set_error(Ref(PyObject_GetAttrString(builtins, class_name)), failure.message);
  }
}

PyObject* builtin_class_for(const std::exception& error) {
#define BW_RETURN_IF_INSTANCE(cpp, python) \
  if (dynamic_cast<const cpp*>(&error)) return PyExc_##python;
  BW_FOR_EACH_STANDARD_EXCEPTION(BW_RETURN_IF_INSTANCE)
#undef BW_RETURN_IF_INSTANCE
  return PyExc_RuntimeError;
}

void set_error_for(std::exception& error) {
  if (typeid(error) == typeid(PythonError)) {
    static_cast<PythonError&>(error).restore();
  } else if (typeid(error) == typeid(ThunkFailure)) {
    set_failure(static_cast<ThunkFailure&>(error));
  } else if (!translate_bound_exception(&error)) {
    set_error(builtin_class_for(error), error.what());
  }
}

void set_error_for_other_thrown_value() {
  if (translate_bound_exception(nullptr)) return;
  try {
    throw;
  } catch (const char* message) {
    set_error(PyExc_RuntimeError, message);
  } catch (const std::string& message) {
    set_error(PyExc_RuntimeError, message);
  } catch (...) {
    const std::type_info* thrown = abi::__cxa_current_exception_type();
    char* demangled = thrown ? abi::__cxa_demangle(thrown->name(), nullptr, nullptr, nullptr) : nullptr;
    PyErr_Format(PyExc_RuntimeError, "C++ threw %s", demangled ? demangled : "an exception");
    std::free(demangled);
  }
}

// What `std::throw_with_nested` wrapped becomes the `__cause__` of the error that is set.
void add_cause(const std::nested_exception& nested) {
  if (!nested.nested_ptr()) return;
  Ref outer(take_error());
  guarded_status([&] { nested.rethrow_nested(); });
  PyException_SetCause(outer, take_error());
  restore_error(outer);
}

}  // namespace

void translate_exception(std::exception* error) noexcept {
  // What is no C++ exception at all is an exiting interpreter's way to end this thread.
  if (!error && !std::current_exception()) wait_for_process_to_end();
  try {
    if (error) {
      set_error_for(*error);
      if (auto* nested = dynamic_cast<std::nested_exception*>(error)) add_cause(*nested);
    } else {
      set_error_for_other_thrown_value();
    }
  } catch (const PythonError& while_translating) {
    while_translating.restore();
  } catch (...) {
    PyErr_NoMemory();
  }
}

void report_unraisable() noexcept {
  if (!python_is_usable()) return;
  Gil gil;
  ErrorSetAside earlier_error;
  guarded_status([] { throw; });
  PyErr_WriteUnraisable(nullptr);
}

void fail(const char* exception, const char* message) { throw ThunkFailure(exception, message, std::nullopt); }

void fail_status(const char* key, long long code, const char* message, std::size_t size) {
  throw ThunkFailure(key, std::string(message, size), code);
}

void fail_status(const char* key, long long code, const char* message) {
  throw ThunkFailure(key, message ? message : "", code);
}

}  // namespace bwrt
