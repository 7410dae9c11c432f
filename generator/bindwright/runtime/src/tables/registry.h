// Finding types. A table is only indexed at import, and parsed when something needs it.
#pragma once

#include <string_view>
#include <vector>

#include "python/api.h"
#include "tables/flags.h"
#include "tables/type.h"

namespace bwrt {

// Indexes every table, and returns the types and namespaces that this module declares. `imports` maps the name of
// each module that it imports to that module's `_bindwright_types`.
const std::vector<Type*>& index_tables(PyObject* imports);

// The flags of the module's namespaces, which describe the library as a whole.
extern TypeFlags module_flags;

// Whether a table has this key. Built-in types and namespaces do not count.
bool has_type(std::string_view key);

// Raises if there is none.
Type* find_type(std::string_view key);

// The bound class that a Python class is, or null.
Type* find_class(PyObject* python);

// Lets find_polymorphic_type() find it.
void register_if_polymorphic(Type* type);

// Null if no bound class has this type_info.
Type* find_polymorphic_type(const std::type_info& cpp);

}  // namespace bwrt
