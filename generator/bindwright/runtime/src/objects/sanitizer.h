// What changes in a build under AddressSanitizer, which is the runtime's debug build.
#pragma once

namespace bwrt {

#if defined(__SANITIZE_ADDRESS__)
constexpr bool kIsSanitized = true;
#elif defined(__has_feature)
constexpr bool kIsSanitized = __has_feature(address_sanitizer);
#else
constexpr bool kIsSanitized = false;
#endif

// Reusing freed wrappers would hide a use after free, and stale pointers would hide leaks.
constexpr bool kRecyclesMemory = !kIsSanitized;
constexpr bool kChecksInvariants = kIsSanitized;

}  // namespace bwrt
