// Whether freed wrappers and registry entries are kept for reuse.
#pragma once

namespace bwrt {

// Under AddressSanitizer, reuse would hide a use after free, and stale pointers would hide leaks.
#ifdef __SANITIZE_ADDRESS__
constexpr bool kRecyclesMemory = false;
#else
constexpr bool kRecyclesMemory = true;
#endif

}  // namespace bwrt
