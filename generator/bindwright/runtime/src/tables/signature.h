// Parsing `name(param: Use, ...) -> Use | flags`, where a Use is a type's key and then flags and settings.
#pragma once

#include <string_view>
#include <vector>

#include "tables/overload.h"
#include "tables/type.h"
#include "tables/use.h"

namespace bwrt {

// `scope` is the type whose table the row is in. The caller sets the thunk.
Overload parse_overload(std::string_view spec, Type* scope);

// The Uses in the parentheses of a table's first row.
std::vector<Use> parse_parts(std::string_view spec, Type* scope);

}  // namespace bwrt
