// Numbers as C++ lays them out in memory, in an array or a buffer.
#pragma once

#include <bindwright/table.h>

#include "python/api.h"
#include "tables/type.h"

namespace bwrt {

Slot read_number(const Type& type, const void* address);
void write_number(const Type& type, void* address, Slot slot);

PyObject* read_complex(const Type& type, const void* address);
void write_complex(const Type& type, void* address, Py_complex number);

// The type's format in the buffer protocol.
const char* buffer_format(const Type& type);

// Whether the buffer's items are of this type. `void` stands for any plain bytes.
bool buffer_holds(const Py_buffer& view, const Type& type);

}  // namespace bwrt
