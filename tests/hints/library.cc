#include "late.hpp"

namespace demo {
Late late() { return {}; }
extern const short primes[] = {2, 3, 5};
}  // namespace demo
