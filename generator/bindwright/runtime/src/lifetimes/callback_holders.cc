#include "lifetimes/callback_holders.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "lifetimes/borrowing.h"
#include "lifetimes/in_use.h"
#include "objects/instances.h"
#include "objects/state.h"

namespace bwrt {
namespace {

// One function may be given to any number of objects, and nothing says when one of them goes.
constexpr std::size_t kMostHolders = 256;

void add_holder(PyObject* callback, Object* holder) {
  auto known = process->callback_holders.find(callback);
  if (known == process->callback_holders.end() || holder->self() == callback) return;
  std::vector<const void*>& addresses = known->second.addresses;
  const void* address = root_of(holder)->value;
  if (std::count(addresses.begin(), addresses.end(), address)) return;
  if (addresses.size() == kMostHolders) addresses.erase(addresses.begin());
  addresses.push_back(address);
}

// Calls `visit` with an argument, and with its items if it is a list or a tuple of callables or objects.
template <class Visit>
void for_argument_and_items(PyObject* argument, Visit visit) {
  visit(argument);
  if (!PyList_Check(argument) && !PyTuple_Check(argument)) return;
  for (Py_ssize_t index = 0; index < PySequence_Fast_GET_SIZE(argument); ++index) {
    PyObject* item = PySequence_Fast_GET_ITEM(argument, index);
    if (!PyCallable_Check(item) && !find_object(item)) return;
    visit(item);
  }
}

// Whether the callback is held by one of these objects, by their owners, or by something that they keep.
bool is_held_by_any(std::vector<Object*> waiting, PyObject* callback) {
  auto known = process->callback_holders.find(callback);
  std::vector<const void*> holders =
      known == process->callback_holders.end() ? decltype(holders)() : known->second.addresses;
  std::unordered_set<Object*> seen;
  while (!waiting.empty()) {
    Object* root = root_of(waiting.back());
    waiting.pop_back();
    if (!seen.insert(root).second) continue;
    if (root->self() == callback || (root->value && std::count(holders.begin(), holders.end(), root->value)))
      return true;
    if (!root->extra()) continue;
    for (const KeptObject& entry : root->extra()->kept.objects) {
      if (entry.python == callback) return true;
      if (Object* kept = find_object(entry.python)) waiting.push_back(kept);
    }
  }
  return false;
}

}  // namespace

void begin_using_callback(PyObject* callback) {
  ++activity->live_callbacks;
  if (activity->starts_threads) ++process->callback_holders[callback].users;
}

void end_using_callback(PyObject* callback) {
  --activity->live_callbacks;
  if (process->callback_holders.empty()) return;
  auto known = process->callback_holders.find(callback);
  if (known != process->callback_holders.end() && !--known->second.users) process->callback_holders.erase(known);
}

void note_holders(PyObject* const* arguments, std::size_t count, Object* constructed) {
  for (std::size_t at = 0; at < count; ++at) {
    if (!arguments[at]) continue;
    for_argument_and_items(arguments[at], [&](PyObject* callback) {
      if (!process->callback_holders.count(callback)) return;
      if (constructed) add_holder(callback, constructed);
      for (std::size_t other = 0; other < count; ++other) {
        if (Object* holder = arguments[other] ? find_object(arguments[other]) : nullptr) add_holder(callback, holder);
      }
    });
  }
}

Call* call_responsible_for(PyObject* callback) {
  for (InterruptedCall* call = calls->newest_interrupted; call; call = call->older) {
    bool was_given_it = false;
    for (PyObject* argument : call->arguments) {
      for_argument_and_items(argument, [&](PyObject* given) { was_given_it |= given == callback; });
    }
    if (was_given_it || is_held_by_any(objects_given_to(*call), callback)) return call->call;
  }
  return nullptr;
}

}  // namespace bwrt
