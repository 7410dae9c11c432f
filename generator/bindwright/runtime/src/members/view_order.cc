#include "members/view_order.h"

#include <utility>
#include <vector>

#include "lifetimes/changes.h"
#include "lifetimes/detaching.h"
#include "objects/addresses.h"
#include "python/errors.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// A deque has no capacity, and grows and shrinks at both ends without moving anything.
bool is_deque(const Type& type) {
  return type.is(TypeFlag::Standard) && type.is(TypeFlag::Stable) && !type.is(TypeFlag::Linked);
}

std::vector<std::size_t> read_order(PyObject* order, std::size_t count) {
  std::vector<std::size_t> sources;
  std::vector<bool> is_taken(count);
  for (Py_ssize_t index = 0; PyList_Check(order) && index < PyList_GET_SIZE(order); ++index) {
    std::size_t source = PyLong_AsSize_t(PyList_GET_ITEM(order, index));
    if (source >= count || is_taken[source]) break;
    is_taken[source] = true;
    sources.push_back(source);
  }
  PyErr_Clear();
  if (sources.size() != count) raise(PyExc_ValueError, "the container changed size while it was sorted");
  return sources;
}

// Each cycle of the permutation is closed by swaps along it.
void swap_into_order(const Type& type, const std::vector<void*>& places, std::vector<std::size_t> sources) {
  for (std::size_t start = 0; start < places.size(); ++start) {
    std::size_t at = start;
    for (; sources[at] != start; at = std::exchange(sources[at], at)) {
      type.run(Operation::Swap, slot_of(places[at]), slot_of(places[sources[at]]));
    }
    sources[at] = at;
  }
}

}  // namespace

void sink_elements(View& view, Py_ssize_t index, Py_ssize_t count) {
  Py_ssize_t size = view.size();
  if (!count || index + count >= size) return;
  Change change(&view.object);
  change.add_resizing(view.type, view.container.p, false);
  bool moves_others = !view.type.is(TypeFlag::Linked) && !(is_deque(view.type) && index == 0);
  if (moves_others) view.add_range(change, index, size, Fate::Moved);
  change.begin();
  view.type.run(Operation::Sink, view.container, slot_of_number(index), slot_of_number(count));
  change.finish();
}

void erase_elements(View& view, Py_ssize_t first, Py_ssize_t end) {
  Py_ssize_t size = view.size();
  Change change(&view.object);
  change.add_resizing(view.type, view.container.p, true);
  view.add_range(change, first, end, Fate::Erased);
  bool closes_gap = !view.type.is(TypeFlag::Linked) && end != size && !(is_deque(view.type) && first == 0);
  // Without a capacity it may be like a deque, which closes the gap from either side.
  if (closes_gap && !view.type.can(Operation::Capacity)) view.add_range(change, 0, first, Fate::Moved);
  if (closes_gap) view.add_range(change, end, size, Fate::Moved);
  change.begin();
  view.type.run(Operation::Erase, view.container, slot_of_number(first), slot_of_number(end));
  change.finish();
}

void reorder_elements(View& view, PyObject* order) {
  std::vector<std::size_t> sources = read_order(order, view.size());
  const Use& element = view.element();
  std::vector<void*> places;
  walk(view.type, view.container.p, [&](int, Slot item) { places.push_back(item.p); });
  Change change(&view.object);
  change.add_resizing(view.type, view.container.p, false);
  bool is_wrapped_whole = element.kind == TableKind::Class || is_container(element.kind);
  std::vector<std::pair<Ref, void*>> followers;
  for (std::size_t index = 0; index < places.size(); ++index) {
    if (sources[index] == index) continue;
    void* from = places[sources[index]];
    change.add(element, slot_of(from), is_wrapped_whole ? Fate::Reordered : Fate::Moved);
    if (!is_wrapped_whole) continue;
    for (Object* wrapper : wrappers_of(element.type, from))
      followers.emplace_back(share(wrapper->self()), places[index]);
  }
  change.begin();
  swap_into_order(view.type, places, std::move(sources));
  for (const auto& [wrapper, place] : followers) {
    Object* object = sole_object(wrapper);
    if (object && object->value && object->is_borrowed()) follow_move(object, place);
  }
  change.finish();
}

}  // namespace bwrt
