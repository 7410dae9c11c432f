#include <algorithm>
#include <array>
#include <atomic>
#include <cassert>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>
#include <functional>
#include <future>
#include <limits>
#include <list>
#include <map>
#include <memory>
#include <mutex>
#include <numeric>
#include <optional>
#include <set>
#include <stdexcept>
#include <string>
#include <string_view>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>
namespace gsl { template <class T> using owner = T; }
struct Item { int id; };
struct Shape { virtual ~Shape() = default; virtual int area() const { return 0; } };
struct Listener { virtual ~Listener() = default; virtual void seen(const Item&) = 0; };
using Items = std::vector<Item>;
using Owned = std::unique_ptr<Item>;
void unseen(Item*);
void log_number(int);
Item* in_source();
class Hidden { public: ~Hidden(); void own(Item*); void watch(Item*); private: struct Impl; std::unique_ptr<Impl> d; };
#define COUNTED_BY(n) __attribute__((counted_by(n)))
#if defined(__GNUC__) && !defined(__clang__)
#define FREED_BY(f) __attribute__((__malloc__, __malloc__(f, 1)))
#define WRITES(p, n) __attribute__((__access__(__write_only__, p, n)))
#else
#define FREED_BY(f)
#define WRITES(p, n)
#endif
