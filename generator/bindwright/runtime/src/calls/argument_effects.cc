#include "calls/argument_effects.h"

#include <algorithm>

#include "calls/giving_away.h"
#include "conversion/write_back.h"
#include "lifetimes/destruction.h"
#include "lifetimes/invalidation.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "python/api.h"
#include "python/reference.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "tables/use.h"
#include "vocabulary.h"
#include "lifetimes/transfer.h"
#include "objects/activity.h"

namespace bwrt {
namespace {

// The Object of an argument, if it has one with a value.
Object* live_object(PyObject* python, const Type* type) {
  Object* object = python ? find_object(python, type->kind == TableKind::Void ? nullptr : type) : nullptr;
  return object && object->value ? object : nullptr;
}

void after_destruction(Object* object) {
  if (can_hand_over(object)) set_deleting(object, false);
  for (Object* view : wrappers_of(object->type(), object->value)) invalidate_wrapper(view);
}

// What is left of an object that only Python uses is destroyed now, so that using it by mistake raises.
void after_move(Object* object) {
  if (object->ownership != Ownership::Owned || object->links().cpp_users) return;
  invalidate_borrowers(object);
  destroy_value(object, ObjectState::Moved);
}

}  // namespace

void Watches::finish() {
  for (StorageWatch& watch : storage) watch.finish();
  for (auto& watch : elements) watch->finish();
}

void invalidate_changed_arguments(const LoadedArguments& loaded, Watches& watches) {
  bool changes_any = false;
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    Object* object = use.is(UseFlag::Invalidates | UseFlag::Moved | UseFlag::Destroyed)
                         ? live_object(loaded.given[index], use.type)
                         : nullptr;
    if (!object) continue;
    if (use.is(UseFlag::Destroyed)) refuse_if_needed_elsewhere(object, loaded);
    Blame blame(use.contract);
    if (is_container(use.kind)) {
      watches.elements.push_back(std::make_unique<ElementWatch>(object));
    } else {
      invalidate_before_mutation(object);
    }
    changes_any = true;
  }
  if (!changes_any) return;
  // One argument may have been borrowed from another.
  for (std::size_t index = 0; index < loaded.count; ++index) {
    PyObject* given = loaded.given[index];
    Object* object = given && loaded.params[index].kind == TableKind::Class ? find_object(given) : nullptr;
    if (object && object->state == ObjectState::Invalidated) raise_unusable(object);
  }
}

void watch_storage(const LoadedArguments& loaded, Watches& all) {
  std::vector<StorageWatch>& watches = all.storage;
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    Object* object = use.is(UseFlag::Moves) ? live_object(loaded.given[index], use.type) : nullptr;
    if (object && object->type()->has_storage && !has_lent_nothing(object)) watches.emplace_back(object, *use.contract);
  }
  // Owners come first, so that an argument which the call freed is known to be gone before it is searched.
  std::sort(watches.begin(), watches.end(), [](const StorageWatch& one, const StorageWatch& other) {
    return one.object()->links().depth < other.object()->links().depth;
  });
  for (const StorageWatch& watch : watches) watch.refuse_if_needed();
}

void give_up_arguments(const LoadedArguments& loaded) {
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    Object* object = use.is(UseFlag::Adopted | UseFlag::MayTake) ? live_object(loaded.given[index], use.type) : nullptr;
    if (!object || (use.is(UseFlag::MayTake) && !object->is_provisionally_owned())) continue;
    stop_owning(object);
    if (use.is(UseFlag::MayTake)) pass_to_owner(object, nullptr);
  }
}

void pass_to_adopters(const Overload& overload, const LoadedArguments& loaded, PyObject* result) {
  auto pass = [&](Object* object, int slot) {
    PyObject* adopter = slot == kModuleSlot ? nullptr : slot == 0 ? result : loaded.given[slot - 1];
    // It is no longer the caller's to delete.
    object->own_links().contract = nullptr;
    pass_to_owner(object, adopter ? find_object(adopter) : nullptr);
  };
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    Object* object = use.is(UseFlag::Adopted) ? live_object(loaded.given[index], use.type) : nullptr;
    if (object) pass(object, use.contract->adopter);
  }
  // A constructor's row says in its result what adopts the new object. A null parent adopts nothing.
  if (!overload.result.is(UseFlag::Adopted)) return;
  int slot = overload.result.contract->adopter;
  if (slot > 0 && (!loaded.given[slot - 1] || loaded.given[slot - 1] == Py_None)) return;
  stop_owning(find_object(result));
  pass(find_object(result), slot);
}

void update_arguments(const LoadedArguments& loaded) {
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    PyObject* given = loaded.given[index];
    if (!given || given == Py_None) continue;
    if (use.is(UseFlag::Buffer) || is_container(use.kind)) write_back(use, given, loaded.slot_for(index));
    Object* object = use.is(UseFlag::Moved | UseFlag::Destroyed) ? live_object(given, use.type) : nullptr;
    if (!object) continue;
    Blame blame(use.contract);
    if (use.is(UseFlag::Destroyed)) {
      after_destruction(object);
    } else {
      after_move(object);
    }
  }
}

}  // namespace bwrt
