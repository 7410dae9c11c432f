// Objects that free themselves, or that a result adopts.
#pragma once
#include <memory>
#include <vector>

inline int alive = 0;

struct Thing {
  Thing() { ++alive; }
  ~Thing() { --alive; }
  int id = 7;
};

struct Job {
  Job() { ++alive; }
  ~Job() { --alive; }
  void finish() {
    things.clear();
    delete this;
  }
  void finish_if(bool done) {
    things.clear();
    if (done) delete this;
  }
  Thing& add() { return things.emplace_back(); }
  int id() const { return 1; }

 private:
  std::vector<Thing> things;
};
inline Job* start() { return new Job; }

struct Holder {
  explicit Holder(Thing* thing) : thing_(thing) {}
  int id() const { return thing_->id; }

 private:
  std::unique_ptr<Thing> thing_;
};
inline Holder hold(Thing* thing) { return Holder(thing); }
