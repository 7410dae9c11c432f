// Each object is freed once: by its adopter, on request, or by Python.
#pragma once
#include <memory>
#include <vector>
inline int alive = 0;
struct Thing { Thing() { ++alive; } ~Thing() { --alive; } int id = 7; };
inline Thing* make() { return new Thing; }
inline Thing* make_open() { return new Thing; }
inline Thing* make_special() { return new Thing; }
inline void dispose(Thing* thing) { delete thing; }
inline void maybe_take(Thing*) {}
struct Box {
  void put(Thing* thing) { things.emplace_back(thing); }
  void clear() { things.clear(); }
 private:
  std::vector<std::unique_ptr<Thing>> things;
};
