#include "objects/holder.h"

#include <cstdint>
#include <utility>

#include "objects/activity.h"
#include "objects/addresses.h"
#include "objects/invariants.h"
#include "objects/pybind11_instances.h"
#include "objects/pybind11_internals.h"
#include "objects/pybind11_registry.h"
#include "objects/rooms.h"
#include "python/api.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// pybind11's flags for this Object.
BW_NOINLINE std::uint8_t& status_in_instance(Object* object) {
  Instance* instance = object->instance();
  if (instance->has_sole_object) return instance->status[0];
  return instance->status[part_of(object)];
}

BW_INLINE std::uint8_t& status_of(Object* object) {
  return BW_LIKELY(object->is_embedded) ? object->status : status_in_instance(object);
}

// Aliasing an empty shared_ptr gives a pointer with no control block, so nothing is allocated.
BW_INLINE std::shared_ptr<void> without_owner(void* value) { return {std::shared_ptr<void>(), value}; }

// The holder must be empty.
BW_INLINE void start_holding(Object* object, void* value, Ownership ownership, std::shared_ptr<void> holder) {
  object->value = value;
  object->deleter_type = nullptr;
  new (&object->holder) std::shared_ptr<void>(std::move(holder));
  object->has_no_deleter = ownership == Ownership::Borrowed;
  object->has_default_deleter = object->is_disowned = false;
  object->has_external_owner = ownership == Ownership::Shared;
  object->is_populated = true;
  object->ownership = ownership;
  object->state = ObjectState::Alive;
  status_of(object) = detail::instance::status_holder_constructed;
}

void hold_on_heap(Object* object, void* value, Ownership ownership, std::shared_ptr<void> holder) {
  start_holding(object, value, ownership, std::move(holder));
  object->instance()->owned = true;
  if (object->is_embedded) object->instance()->is_alias = false;
  enter_address_table(object);
  enter_pybind11_registry(object);
  if (object->type()->reaches_python) track(object);
  check_invariants(object);
}

// The class derives from enable_shared_from_this, which only a shared_ptr of its own type sets up.
void hold_self_sharing(Object* object, void* value, Deleter deleter) {
  std::shared_ptr<void> owner;
  object->type()->run(Operation::Share, slot_of(value), slot_of(&owner), slot_of(&deleter));
  hold_on_heap(object, value, Ownership::Owned, std::move(owner));
  object->has_external_owner = true;
}

BW_NOINLINE void adopt_from_heap(Object* object, void* value, Deleter deleter) {
  Type* type = object->type();
  Deleter destroy = deleter ? deleter : type->destroy;
  if (!destroy) {
    hold_borrowed(object, value);
  } else if (type->can(Operation::Share)) {
    hold_self_sharing(object, value, destroy);
  } else {
    hold_owned(object, value, value, destroy);
  }
}

// With libc++, a deleter that another module compiled may not be recognised.
bool can_stop_deleting(const Object* object) {
  return object->is_in_room() || py::memory::get_guarded_delete(object->holder) ||
         std::get_deleter<OptionalDelete>(object->holder);
}

}  // namespace

void hold_borrowed(Object* object, void* value) {
  start_holding(object, value, Ownership::Borrowed, without_owner(value));
  object->instance()->owned = false;
  enter_address_table(object);
  if (!BW_LIKELY(object->is_embedded)) enter_pybind11_registry(object);
  check_invariants(object);
}

void hold_in_room(Object* object) {
  start_holding(object, object->room(), Ownership::Owned, without_owner(object->room()));
  // A hand-written module may then look at it through a `const unique_ptr&`.
  object->has_default_deleter = true;
  // This makes pybind11 ask before it shares the value; see interop/foreign_modules.h.
  object->instance()->is_alias = true;
  Type* type = object->type();
  if (!BW_LIKELY(!type->has_offset_bases)) enter_address_table(object);
  if (!BW_LIKELY(!type->reaches_python)) track(object);
  check_invariants(object);
}

void hold_owned(Object* object, void* value, void* payload, Deleter deleter) {
  std::shared_ptr<void> owner(payload, py::memory::guarded_delete(deleter, true));
  if (payload != value) owner = std::shared_ptr<void>(owner, value);
  hold_on_heap(object, value, Ownership::Owned, std::move(owner));
  object->has_default_deleter = deleter == object->type()->destroy && !object->type()->is(TypeFlag::CustomDeleter);
}

void hold_shared(Object* object, void* value, const std::shared_ptr<void>& owner) {
  hold_on_heap(object, value, Ownership::Shared, std::shared_ptr<void>(owner, value));
}

void hold_foreign(Object* object, void* smart_holder) {
  auto& given = *static_cast<Holder*>(smart_holder);
  bool is_unique = given.vptr_is_using_std_default_delete;
  std::shared_ptr<void> owner(given.vptr, object->value);
  given.vptr.reset();
  hold_on_heap(object, object->value, is_unique ? Ownership::Owned : Ownership::Shared, std::move(owner));
  object->deleter_type = given.rtti_uqp_del;
  object->has_default_deleter = is_unique;
  object->has_external_owner = given.vptr_is_external_shared_ptr;
}

void adopt(Object* object, void* value, Deleter deleter) {
  if (BW_LIKELY(value == object->room())) return hold_in_room(object);
  adopt_from_heap(object, value, deleter);
}

void borrow_instead(Object* object, void* value) {
  const Contract* origin = object->contract();
  release_value(object, ObjectState::Invalidated);
  hold_borrowed(object, value);
  object->own_links().contract = origin;
}

const std::shared_ptr<void>& shared_value(Object* object) {
  if (object->is_in_room() && !object->holder.use_count()) object->holder = share_room(object);
  return object->holder;
}

bool has_other_owners(const Object* object) {
  if (object->holder.use_count() != 1) return object->holder.use_count() > 1;
  // A hand-written module shares an object of a Python subclass through a control block of its own.
  auto* deleter = object->overrider() ? py::memory::get_guarded_delete(object->holder) : nullptr;
  return deleter && !deleter->released_ptr.expired();
}

bool can_hand_over(Object* object) {
  return object->ownership == Ownership::Owned && !object->links().shared_ptr_users && !object->is_disowned &&
         !has_other_owners(object) && can_stop_deleting(object);
}

void set_deleting(Object* object, bool deleting) {
  if (auto* own = std::get_deleter<OptionalDelete>(object->holder)) {
    own->is_armed = deleting;
  } else if (auto* guarded = py::memory::get_guarded_delete(object->holder)) {
    guarded->armed_flag = deleting;
  }
  object->is_disowned = !deleting;
}

std::shared_ptr<void> release_value(Object* object, ObjectState state) {
  if (object->state != ObjectState::Alive) return nullptr;
  check_invariants(object);
  if (object->is_in_room() && object->type()->destruct) shared_value(object);
  object->state = state;
  if (object->contract() != process->blamed) object->own_links().contract = process->blamed;
  leave_address_table(object);
  if (object->links().pybind11_entry) leave_pybind11_registry(object);
  object->value = nullptr;
  return std::move(object->holder);
}

}  // namespace bwrt
