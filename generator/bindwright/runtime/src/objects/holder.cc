#include "objects/holder.h"

#include <cstdint>
#include <utility>

#include "objects/addresses.h"
#include "objects/pybind11_internals.h"
#include "python/api.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "vocabulary.h"
#include "objects/activity.h"

namespace bwrt {
namespace {

constexpr std::uint8_t kHolderConstructed = Instance::status_holder_constructed;
constexpr std::uint8_t kRegistered = Instance::status_instance_registered;

// pybind11's flags for this Object.
BW_INLINE std::uint8_t& status_of(Object* object) {
  Instance* instance = instance_of(object);
  if (BW_LIKELY(sole_object(object->self))) return instance->nonsimple.status[0];
  return instance->nonsimple.status[instance->get_value_and_holder(registration_of(object->type)).index];
}

BW_INLINE Holder& start_holding(Object* object, void* value, Ownership ownership) {
  std::uint8_t& status = status_of(object);
  if (status & kHolderConstructed) holder_of(object).~Holder();
  Holder& holder = *new (object->holder) Holder;
  holder.is_populated = true;
  object->value = value;
  object->ownership = ownership;
  object->state = ObjectState::Alive;
  instance_of(object)->owned = ownership != Ownership::Borrowed;
  enter_registry(object);
  status = kHolderConstructed | kRegistered;
  if (ownership != Ownership::Borrowed && object->type->reaches_python) track(object);
  return holder;
}

}  // namespace

void hold_borrowed(Object* object, void* value) {
  Holder& holder = start_holding(object, value, Ownership::Borrowed);
  // Aliasing an empty shared_ptr gives a pointer with no control block, so nothing is allocated.
  holder.vptr = std::shared_ptr<void>(std::shared_ptr<void>(), value);
  holder.vptr_is_using_noop_deleter = true;
}

void hold_owned(Object* object, void* value, void* payload, Deleter deleter) {
  std::shared_ptr<void> owner(payload, py::memory::guarded_delete(deleter, true));
  Holder& holder = start_holding(object, value, Ownership::Owned);
  holder.vptr = payload == value ? std::move(owner) : std::shared_ptr<void>(owner, value);
  holder.vptr_is_using_std_default_delete =
      deleter == object->type->destroy && !object->type->is(TypeFlag::CustomDeleter);
}

void hold_shared(Object* object, void* value, const std::shared_ptr<void>& owner) {
  Holder& holder = start_holding(object, value, Ownership::Shared);
  holder.vptr = std::shared_ptr<void>(owner, value);
  holder.vptr_is_external_shared_ptr = true;
}

void hold_foreign(Object* object, void* smart_holder) {
  auto& given = *static_cast<Holder*>(smart_holder);
  bool is_unique = given.vptr_is_using_std_default_delete;
  Holder& holder = start_holding(object, object->value, is_unique ? Ownership::Owned : Ownership::Shared);
  holder.~Holder();
  new (&holder) Holder(std::move(given));
}

void adopt(Object* object, void* value, Deleter deleter) {
  Type* type = object->type;
  if (type->can(Operation::Share) && !deleter) {
    // The class derives from enable_shared_from_this, which only a shared_ptr of its own type sets up.
    std::shared_ptr<void> owner;
    type->run(Operation::Share, slot_of(value), slot_of(&owner));
    hold_shared(object, value, owner);
  } else if (Deleter destroy = deleter ? deleter : type->destroy) {
    hold_owned(object, value, value, destroy);
  } else {
    hold_borrowed(object, value);
  }
}

const std::shared_ptr<void>& holder_pointer(Object* object) { return holder_of(object).vptr; }

bool can_hand_over(Object* object) {
  const Holder& holder = holder_of(object);
  return object->ownership == Ownership::Owned && !object->shared_ptr_users && !holder.is_disowned &&
         holder.vptr.use_count() == 1;
}

void set_deleting(Object* object, bool deleting) {
  holder_of(object).reset_vptr_deleter_armed_flag(py::memory::get_guarded_delete, deleting);
  holder_of(object).is_disowned = !deleting;
}

std::shared_ptr<void> release_value(Object* object, ObjectState state) {
  if (object->state != ObjectState::Alive) return nullptr;
  object->state = state;
  object->contract = activity.blamed;
  if (object->value) leave_registry(object);
  object->value = nullptr;
  status_of(object) = kHolderConstructed;
  return std::move(holder_of(object).vptr);
}

void drop_life_support(void* life_support) { delete static_cast<py::trampoline_self_life_support*>(life_support); }

}  // namespace bwrt
