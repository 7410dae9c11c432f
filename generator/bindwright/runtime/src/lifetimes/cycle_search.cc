#include "lifetimes/cycle_search.h"

#include <unordered_map>
#include <vector>

#include "objects/instances.h"
#include "objects/state.h"

namespace bwrt {
namespace {

// An answer stays good enough when a link is dropped: what was on one cycle may be destroyed in any order.
bool is_answered(const Object* object) { return object->links().searched_at == process->graph_version; }

std::vector<Object*> successors_of(const Object* object) {
  std::vector<Object*> found;
  if (object->owner()) found.push_back(object->owner());
  if (!object->extra()) return found;
  for (const KeptObject& entry : object->extra()->kept.objects) {
    if (Object* kept = find_object(entry.python)) found.push_back(kept);
  }
  return found;
}

// The path-based search for strongly connected components, with a stack of its own.
class ComponentSearch {
 public:
  void run(Object* start) {
    enter(start);
    while (!path_.empty()) {
      std::vector<Object*>& waiting = path_.back().successors;
      if (waiting.empty()) {
        leave();
        continue;
      }
      Object* next = waiting.back();
      waiting.pop_back();
      if (is_answered(next)) continue;
      auto seen = places_.find(next);
      if (seen == places_.end()) {
        enter(next);
      } else {
        while (component_starts_.back() > seen->second) component_starts_.pop_back();
      }
    }
  }

 private:
  struct Step {
    Object* object;
    std::vector<Object*> successors;
  };

  void enter(Object* object) {
    places_[object] = unanswered_.size();
    component_starts_.push_back(unanswered_.size());
    unanswered_.push_back(object);
    path_.push_back({object, successors_of(object)});
  }

  void leave() {
    std::size_t place = places_[path_.back().object];
    path_.pop_back();
    if (component_starts_.back() != place) return;
    component_starts_.pop_back();
    bool is_cycle = unanswered_.size() - place > 1;
    for (; unanswered_.size() > place; unanswered_.pop_back()) {
      Links& links = unanswered_.back()->own_links();
      links.searched_at = process->graph_version;
      links.is_on_cycle = is_cycle;
    }
  }

  std::vector<Step> path_;
  std::vector<Object*> unanswered_;
  std::unordered_map<Object*, std::size_t> places_;  // in `unanswered_`
  std::vector<std::size_t> component_starts_;
};

}  // namespace

bool is_on_cycle(Object* object) {
  if (!is_answered(object)) ComponentSearch().run(object);
  return object->links().is_on_cycle;
}

}  // namespace bwrt
