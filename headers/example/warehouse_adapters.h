#pragma once

#include "warehouse.h"

namespace warehouse_adapters {

inline std::size_t __len__(warehouse::Shelf& shelf) { return shelf.items().size(); }

}  // namespace warehouse_adapters
