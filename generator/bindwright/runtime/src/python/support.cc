#include "python/support.h"

#include <cstdarg>
#include <string_view>
#include <unordered_map>

#include "python/errors.h"
#include "python/text.h"

namespace bwrt {

PyObject* package = nullptr;

namespace {

PyObject* import_support_function(std::string_view name) {
  Ref package_name(PyModule_GetNameObject(package));
  Ref part(decode(cut(name, ".")));
  Ref module(PyImport_Import(Ref(PyUnicode_FromFormat("%U.%U", package_name.get(), part.get()))));
  return checked(PyObject_GetAttr(module, Ref(decode(name))));
}

}  // namespace

Ref support(const char* function, const char* format, ...) {
  va_list values;
  va_start(values, format);
  PyObject* built = Py_VaBuildValue(format, values);
  va_end(values);
  Ref arguments(built);
  static auto& known = *new std::unordered_map<const char*, PyObject*>;
  PyObject*& found = known[function];
  if (!found) found = import_support_function(function);
  return Ref(PyObject_Call(found, arguments, nullptr));
}

}  // namespace bwrt
