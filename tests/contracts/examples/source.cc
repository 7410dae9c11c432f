// Bodies that the examples see only through `--read`.
#include "rows.hpp"

Item* in_source() { return new Item; }

struct Hidden::Impl {
  std::vector<Item*> owned, watched;
  ~Impl() { for (Item* item : owned) delete item; }
};
Hidden::~Hidden() = default;
void Hidden::own(Item* item) { d->owned.push_back(item); }
void Hidden::watch(Item* item) { d->watched.push_back(item); }
