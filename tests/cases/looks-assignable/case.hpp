// Implicit members that fail deep inside a container are found, though no unique_ptr shows it.
#pragma once
#include <vector>
namespace demo {
struct Fixed { const int n = 1; };
struct Once { Once() = default; Once(Once&&) = default; };
struct List { std::vector<Fixed> items{1}; };
struct Bag { std::vector<Once> items; int n = 2; };
struct Holder { List list; Bag bag; };
}
