// Turning the rows of a table into attributes.
#pragma once

#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

// `scope` is the module, class or enum that the table describes.
void add_members(Type& type, PyObject* scope);

}  // namespace bwrt
