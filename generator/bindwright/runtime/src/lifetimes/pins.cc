#include "lifetimes/pins.h"

#include <map>
#include <memory>

#include "lifetimes/borrowing.h"
#include "lifetimes/storage.h"
#include "objects/instances.h"
#include "objects/state.h"
#include "python/errors.h"

namespace bwrt {
namespace {

// How far up from a pinned object its containers are pinned too.
constexpr int kMostSteps = 16;

Object* live_keeper(const Pin& pin) {
  std::shared_ptr<Object*> keeper = pin.keeper.lock();
  return keeper && (*keeper)->value && !(*keeper)->is_being_freed() ? *keeper : nullptr;
}

// Searches each keeper once.
class Searches {
 public:
  explicit Searches(std::function<bool(const void*)> ignores_word) : ignores_word_(std::move(ignores_word)) {}
  bool finds(Object* keeper, Memory target) {
    return held_.try_emplace(keeper, keeper, ignores_word_).first->second.any_in(target);
  }

 private:
  std::function<bool(const void*)> ignores_word_;
  std::map<Object*, HeldAddresses> held_;
};

void add_pin(const void* address, Memory target, Object* keeper) {
  std::shared_ptr<Object*>& token = keeper->ensure_extra().as_keeper;
  if (!token) token = std::make_shared<Object*>(keeper);
  process->pins.by_address[{static_cast<const char*>(address), target.start, keeper}] = {target, token};
}

bool can_be_freed_by_python(const Object* object) {
  for (int steps = 0; object->is_borrowed() && object->owner() && steps < kMostSteps; ++steps) {
    if (object->is_replaceable || stores_elements(object->owner())) return true;
    object = object->owner();
  }
  return object->ownership == Ownership::Owned && !object->is_in_room();
}

}  // namespace

void pin(Object* keeper, PyObject* kept) {
  Object* target = keeper && !root_of(keeper)->is_borrowed() ? find_object(kept) : nullptr;
  if (!target || !target->value || !can_be_freed_by_python(target)) return;
  add_pin(target->value, target->memory(), root_of(keeper));
  int steps = 0;
  for (Object* step = target; step->is_borrowed() && step->owner() && steps < kMostSteps; step = step->owner()) {
    Object* owner = step->owner();
    bool is_held_elsewhere = !owner->contains(step->value);
    // What a plain pointer leads to does not go with the object that has the pointer.
    if (is_held_elsewhere && !step->is_replaceable && !stores_elements(owner)) break;
    if (is_held_elsewhere) add_pin(owner->value, target->memory(), root_of(keeper));
    ++steps;
  }
}

void sweep_pins() {
  constexpr std::size_t kFirstSweep = 256;
  Pins& pins = process->pins;
  // A call that is under way may be changing a keeper, or may not have stored its pointer yet.
  if (pins.by_address.size() < pins.next_sweep || calls->newest_interrupted) return;
  Searches searches(nullptr);
  for (auto at = pins.by_address.begin(); at != pins.by_address.end();) {
    Object* keeper = live_keeper(at->second);
    at = keeper && searches.finds(keeper, at->second.target) ? std::next(at) : pins.by_address.erase(at);
  }
  pins.next_sweep = 2 * pins.by_address.size() + kFirstSweep;
}

Object* find_pinner(Memory memory, Reach reach, const PinSearch& search) {
  auto& pins = process->pins.by_address;
  if (pins.empty()) return nullptr;
  Searches searches(search.ignores_word);
  for (auto at = pins.lower_bound({memory.start, nullptr, nullptr}); at != pins.end(); ++at) {
    if (std::get<0>(at->first) >= memory.end()) break;
    const Pin& pin = at->second;
    if (reach != Reach::Either && memory.contains(pin.target.start) != (reach == Reach::Itself)) continue;
    Object* keeper = live_keeper(pin);
    if (!keeper || (search.ignores_keeper && search.ignores_keeper(keeper))) continue;
    if (searches.finds(keeper, pin.target)) return keeper;
  }
  return nullptr;
}

void raise_pinned(const Object* pinner) {
  raise(PyExc_ValueError, "this would free or move an object that a %s still points to; change that pointer first",
        pinner->type()->name());
}

}  // namespace bwrt
