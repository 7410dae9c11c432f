#include "module/library_exceptions.h"

#include <bindwright/table.h>

#include <string_view>
#include <vector>

#include "conversion/cast_options.h"
#include "conversion/frame.h"
#include "conversion/wrapping.h"
#include "python/errors.h"
#include "python/reference.h"
#include "python/support.h"
#include "python/text.h"
#include "tables/rows.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Bases come before the classes that derive from them.
auto& exception_types = *new std::vector<Type*>;

// The name of the built-in exception that the class derives from in Python.
std::string_view builtin_base_of(const Type& type) {
  for (const Entry* row = type.table + 1; row->spec; ++row) {
    if (!is_operation(row)) continue;
    auto [operation, argument] = read_operation_row(row);
    if (operation == Operation::Catch && !argument.empty()) return argument;
  }
  return "RuntimeError";
}

// The wrapper borrows from the C++ exception that is being handled, and keeps it alive.
Ref wrap_current_exception(Type* type, void* caught) {
  auto destroy = [](void* thrown) { delete static_cast<std::exception_ptr*>(thrown); };
  std::vector<Ref> sources;
  sources.push_back(capsule_owning(new std::exception_ptr(std::current_exception()), destroy));
  CastOptions options;
  options.sources = &sources;
  return Ref(wrap_borrowed(type, caught, options));
}

}  // namespace

void create_exception(Type& type, PyObject* scope, PyObject* name) {
  Ref bases(PyList_New(0));
  for (const Base& base : type.bases) {
    if (base.type->exception) checked(PyList_Append(bases, base.type->exception));
  }
  Ref builtin(decode(builtin_base_of(type)));
  type.exception = support("_exceptions.exception_class", "(OOOO)", scope, name, bases.get(), builtin.get()).release();
  if (type.can(Operation::Catch)) exception_types.push_back(&type);
}

bool set_library_error(std::exception* error) {
  for (auto next = exception_types.rbegin(); next != exception_types.rend(); ++next) {
    Type* type = *next;
    void* caught = type->run(Operation::Catch, slot_of(error)).p;
    if (!caught) continue;
    Ref wrapper = wrap_current_exception(type, caught);
    Ref message = error ? Ref(decode(error->what())) : support("_exceptions.message_of", "(O)", wrapper.get());
    Ref raised(PyObject_CallOneArg(type->exception, message));
    checked(PyObject_SetAttrString(raised, "_cpp", wrapper));
    PyErr_SetObject(type->exception, raised);
    return true;
  }
  return false;
}

}  // namespace bwrt
