#include "module/scopes.h"

#include <string>
#include <unordered_map>

#include "python/reference.h"
#include "python/support.h"
#include "python/text.h"
#include "tables/registry.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {

PyObject* scope_at(std::string_view path) {
  if (path.empty() || path == kRootKey) return package;
  if (has_type(path)) {
    Type* type = find_type(path);
    python_type(type);
    return type->exception ? type->exception : as_python(type->python);
  }
  static auto& modules = *new std::unordered_map<std::string, PyObject*>;
  PyObject*& module = modules[std::string(path)];
  if (!module) module = support("_support.submodule", "(N)", decode(path)).release();
  return module;
}

SplitKey split_key(std::string_view key) {
  std::size_t dot = key.rfind('.');
  if (dot == key.npos) return {{}, key};
  return {key.substr(0, dot), key.substr(dot + 1)};
}

}  // namespace bwrt
