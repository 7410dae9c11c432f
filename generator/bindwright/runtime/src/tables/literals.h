// The values that are written in rows.
#pragma once

#include <string_view>

#include "python/api.h"

namespace bwrt {

// A new reference to None, a bool, a number, or the string in `'percent%20encoded'`.
PyObject* parse_literal(std::string_view literal);

}  // namespace bwrt
