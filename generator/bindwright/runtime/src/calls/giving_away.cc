#include "calls/giving_away.h"

#include "lifetimes/borrowing.h"
#include "lifetimes/in_use.h"
#include "lifetimes/keeping.h"
#include "lifetimes/pins.h"
#include "lifetimes/storage.h"
#include "objects/instances.h"

namespace bwrt {
namespace {

// The call can tell its own arguments that the object has gone. So can the object's destructor, to any that it knows.
Object* unaware_pinner(Object* object, const LoadedArguments& loaded) {
  PinSearch search;
  search.ignores_keeper = [&](Object* keeper) {
    for (std::size_t index = 0; index < loaded.count; ++index) {
      Object* argument = loaded.given[index] ? find_object(loaded.given[index]) : nullptr;
      if (argument && root_of(argument) == keeper) return true;
    }
    return keeper == root_of(object) || HeldAddresses(object).any_in(keeper->memory());
  };
  return find_pinner(object->memory(), Reach::Either, search);
}

// The first argument that the call could store the objects in.
Object* recipient_of(const std::unordered_set<Object*>& objects, const LoadedArguments& loaded) {
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    bool is_writable = use.kind == TableKind::Class && !use.is(UseFlag::Const) && loaded.given[index];
    Object* argument = is_writable ? find_object(loaded.given[index]) : nullptr;
    if (argument && !objects.count(argument)) return argument;
  }
  return nullptr;
}

}  // namespace

void refuse_if_needed_elsewhere(Object* object, const LoadedArguments& loaded) {
  refuse_if_in_use({object});
  if (Object* pinner = unaware_pinner(object, loaded)) raise_pinned(pinner);
}

void before_giving_away(const std::unordered_set<Object*>& objects, LoadedArguments& loaded) {
  Object* recipient = recipient_of(objects, loaded);
  if (!recipient && !loaded.is_construction) {
    for (Object* object : objects) refuse_if_needed_elsewhere(object, loaded);
    return;
  }
  for (Object* object : objects) {
    if (object->links().cpp_users && unaware_pinner(object, loaded)) loaded.pinned.push_back(share(object->self()));
  }
  if (!loaded.is_construction) keep_for_pinners(loaded, recipient);
}

// Each pinner still keeps the old wrapper.
void keep_for_pinners(const LoadedArguments& loaded, Object* recipient) {
  for (const Ref& wrapper : loaded.pinned) keep_with_wrapper(find_object(wrapper), recipient->self());
}

}  // namespace bwrt
