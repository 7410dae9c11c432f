// Garbage collection: what an object keeps, and the Python objects that its C++ fields hold.
#include <unordered_set>

#include "convert.h"

namespace bwrt {
namespace {

bool is_on_cycle(Object* start) {
  std::vector<Object*> waiting{start};
  std::unordered_set<Object*> seen;
  while (!waiting.empty()) {
    Object* object = waiting.back();
    waiting.pop_back();
    std::vector<Object*> next{object->owner};
    if (object->extra) {
      for (const auto& entry : object->extra->kept) next.push_back(find_object(std::get<PyObject*>(entry)));
    }
    for (Object* target : next) {
      if (target == start) return true;
      if (target && seen.insert(target).second) waiting.push_back(target);
    }
  }
  return false;
}

enum class Link { Callable, Shared, Unique };

// The Python object that a field alone keeps alive, if any.
PyObject* linked(Link link, void* address) {
  if (link == Link::Callable) {
    auto* callable = static_cast<Callable*>(address);
    return callable->is_only_copy() ? static_cast<PyObject*>(callable->function()) : nullptr;
  }
  if (link == Link::Shared) {
    auto& copy = *static_cast<std::shared_ptr<const void>*>(address);
    auto* deleter = copy.use_count() == 2 ? std::get_deleter<ReleaseWrapper>(copy) : nullptr;
    return deleter ? deleter->object->self : nullptr;
  }
  Object* object = address ? static_cast<Overrider*>(address)->bw_object : nullptr;
  return object && object->ownership == Ownership::GivenAway ? object->self : nullptr;
}

// A virtual base is reached more than once, and must be counted once.
void find_links(Type* type, void* value, std::set<std::pair<Type*, void*>>& seen, std::vector<PyObject*>& links) {
  if (!type->reaches_python || !seen.emplace(type, value).second) return;
  for (Thunk reach : type->reaches) {
    walk(reach, value, [&](int link, Slot slot) {
      if (PyObject* python = linked(static_cast<Link>(link), slot.p)) links.push_back(python);
    });
  }
  for (const Base& base : type->bases) find_links(base.type, base.upcast(value), seen, links);
}

// The fields are read only while no C++ is part way through changing them. And they are shown only if the object
// can be destroyed before the collector empties the callbacks, which its destructor may call.
std::vector<PyObject*> links_of(Object* object) {
  std::vector<PyObject*> links;
  if (!object->type->reaches_python || !object->value || calls_away || Gil::entries) return links;
  bool is_sole_owner = object->ownership != Ownership::GivenAway && held(object).use_count() == 1;
  if (!is_sole_owner || object->pins || (live_exports && object->first_lent)) return links;
  std::set<std::pair<Type*, void*>> seen;
  find_links(object->type, object->value, seen, links);
  return links;
}

}  // namespace

void track(Object* object) {
  if (!PyObject_GC_IsTracked(object->self)) PyObject_GC_Track(object->self);
}

int traverse_held(Object* object, visitproc visit, void* arg) {
  if (object->owner) Py_VISIT(object->owner->self);
  if (object->extra) {
    for (const auto& entry : object->extra->kept) Py_VISIT(std::get<PyObject*>(entry));
  }
  bool will_be_closed =
      Py_TYPE(object->self)->tp_finalize == close_if_on_cycle && !PyObject_GC_IsFinalized(object->self);
  if (!will_be_closed || object != sole_object(object->self)) return 0;
  for (PyObject* link : links_of(object)) Py_VISIT(link);
  return 0;
}

// The collector runs this on all garbage before it clears any.
void close_if_on_cycle(PyObject* instance) {
  Object* object = sole_object(instance);
  if (!object || PyErr_Occurred() || links_of(object).empty()) return;
  if (guarded<int>([&] { return close(object), 0; }, -1)) PyErr_WriteUnraisable(instance);
}

// The collector clears garbage in any order. An object that another still needs waits for its turn.
void break_cycle(Object* object) {
  if (!object->keeps_any() || ((object->pins || object->first_lent) && !is_on_cycle(object))) return;
  guarded<int>([&] { return expire_lent(object), 0; }, -1);
  PyErr_Clear();
  finalize(object);
}

}  // namespace bwrt
