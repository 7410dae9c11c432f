#include "calls/argument_effects.h"

#include "conversion/write_back.h"
#include "lifetimes/destruction.h"
#include "lifetimes/invalidation.h"
#include "lifetimes/keeping.h"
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

namespace bwrt {
namespace {

// The Object of an argument, if it has one with a value.
Object* live_object(PyObject* python, const Type* type) {
  Object* object = python ? find_object(python, type) : nullptr;
  return object && object->value ? object : nullptr;
}

void after_destruction(Object* object) {
  if (can_hand_over(object)) set_deleting(object, false);
  for (Object* view : wrappers_of(object->type, object->value)) invalidate_wrapper(view);
}

// What is left of an object that only Python uses is destroyed now, so that using it by mistake raises.
void after_move(Object* object) {
  if (object->ownership != Ownership::Owned || object->cpp_users) return;
  invalidate_borrowers(object);
  destroy_value(object, ObjectState::Moved);
}

}  // namespace

void invalidate_changed_arguments(const LoadedArguments& loaded) {
  bool changes_any = false;
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    Object* object = use.is(UseFlag::Invalidates | UseFlag::Moved | UseFlag::Destroyed)
                         ? live_object(loaded.given[index], use.type)
                         : nullptr;
    if (!object) continue;
    if (is_container(use.kind)) {
      invalidate_contents(use_of(use.type), slot_of(object->value));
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

void keep_stored_arguments(const Overload& overload, const LoadedArguments& loaded, Object* self) {
  if (loaded.kept.empty()) return;
  // A C function that takes its object first keeps like a method.
  PyObject* first = loaded.given[0];
  bool first_keeps =
      !loaded.params[0].is(UseFlag::Keep) && loaded.params[0].kind == TableKind::Class && first && first != Py_None;
  Object* keeper = !self && first_keeps ? find_object(first) : self;
  bool keeper_is_hand_written = first_keeps && !keeper;
  const void* field = keeper && overload.is(CallFlag::Field) ? &overload : nullptr;
  for (const Ref& kept : loaded.kept) {
    if (kept == Py_None) continue;
    if (keeper_is_hand_written) {
      keep_in_foreign(first, kept);
    } else {
      keep_alive(keeper, kept, field);
    }
  }
}

void update_arguments(const LoadedArguments& loaded) {
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    PyObject* given = loaded.given[index];
    if (!given || given == Py_None) continue;
    if (use.is(UseFlag::Buffer) || is_container(use.kind)) write_back(use, given, loaded.slot_for(index));
    if (Object* output = use.is(UseFlag::KeepsSelf) ? find_object(given) : nullptr) keep_alive(output, loaded.given[0]);
    Object* object = use.is(UseFlag::Moved | UseFlag::Destroyed) ? live_object(given, use.type) : nullptr;
    if (!object) continue;
    if (use.is(UseFlag::Destroyed)) {
      after_destruction(object);
    } else {
      after_move(object);
    }
  }
}

}  // namespace bwrt
