// Finding the module or class that a key names. A key is a dotted path from the package.
#pragma once

#include <string_view>

#include "python/api.h"

namespace bwrt {

// The module or class at a path, which is made now if it has not been. It lives as long as the process.
PyObject* scope_at(std::string_view path);

struct SplitKey {
  std::string_view parent;  // empty for the package
  std::string_view name;
};
SplitKey split_key(std::string_view key);

}  // namespace bwrt
