// An instance's smart_holder, and its place in pybind11's registry of instances.
#include "interop.h"

namespace bwrt {
namespace {

constexpr std::uint8_t kHeld = Instance::status_holder_constructed;
constexpr std::uint8_t kRegistered = Instance::status_instance_registered;

// Short-lived objects come back at the same few addresses. So an entry that is done with stays in the registry,
// pointing at an instance of no C++ type, and the next wrapper of that address takes it over without hashing.
using RegistryEntry = detail::instance_map::value_type;
RegistryEntry* parked[64];
auto* nobody = [] {
  auto* instance = static_cast<Instance*>(std::calloc(1, sizeof(Instance)));
  return PyObject_Init(reinterpret_cast<PyObject*>(instance), &PyBaseObject_Type), instance;
}();

RegistryEntry*& parking_for(const void* address) {
  return parked[reinterpret_cast<std::uintptr_t>(address) * 0x9e3779b97f4a7c15ull >> 58];
}

BW_INLINE std::uint8_t& status_of(Object* object) {
  Instance* instance = instance_of(object);
  if (BW_LIKELY(sole_object(object->self))) return instance->nonsimple.status[0];
  return instance->nonsimple.status[instance->get_value_and_holder(registration_of(object->type)).index];
}

// Calls `visit` with each other address at which the object has a base. It reads no memory of the
// object, because a borrowed one may be gone already.
template <class Visit>
void for_each_offset_base(Object* object, Visit visit) {
  if (BW_LIKELY(registration_of(object->type)->simple_ancestors)) return;
  for (const Ancestor& ancestor : object->type->ancestors) {
    if (ancestor.offset) visit(static_cast<char*>(object->value) + ancestor.offset);
  }
}

void enter_registry(Object* object) {
  for_each_offset_base(object, [&](void* base) { detail::register_instance_impl(base, instance_of(object)); });
  RegistryEntry*& spare = parking_for(object->value);
  if (spare && spare->first == object->value) {
    spare->second = instance_of(object);
    object->registry_entry = std::exchange(spare, nullptr);
  } else {
    object->registry_entry = &*internals->registered_instances.emplace(object->value, instance_of(object));
  }
}

BW_INLINE Holder& start_holding(Object* object, void* value, Ownership ownership) {
  std::uint8_t& status = status_of(object);
  if (status & kHeld) holder_of(object).~Holder();
  Holder& holder = *new (object->holder) Holder;
  holder.is_populated = true;
  object->value = value;
  object->ownership = ownership;
  object->fate = Fate::Alive;
  instance_of(object)->owned = ownership != Ownership::Borrowed;
  enter_registry(object);
  status = kHeld | kRegistered;
  if (ownership != Ownership::Borrowed && object->type->reaches_python) track(object);
  return holder;
}

}  // namespace

void leave_registry(Object* object) {
  auto* entry = static_cast<RegistryEntry*>(object->registry_entry);
  if (RegistryEntry* evicted = std::exchange(parking_for(entry->first), entry)) {
    auto at = internals->registered_instances.find(evicted->first);
    while (&*at != evicted) ++at;
    internals->registered_instances.erase(at);
  }
  entry->second = nobody;
  for_each_offset_base(object, [&](void* base) { detail::deregister_instance_impl(base, instance_of(object)); });
}

// pybind11 calls this when a hand-written module returns one of our types.
void init_instance(Instance* instance, const void* existing) {
  Object* object = object_in(*detail::values_and_holders(instance).begin());
  mark_if_sole(object);
  if (existing) {
    auto& given = *static_cast<Holder*>(const_cast<void*>(existing));
    bool is_unique = given.vptr_is_using_std_default_delete;
    Holder& holder = start_holding(object, object->value, is_unique ? Ownership::Owned : Ownership::Shared);
    holder.~Holder();
    new (&holder) Holder(std::move(given));
  } else if (instance->owned) {
    adopt(object, object->value);
  } else {
    hold_borrowed(object, object->value);
  }
}

void dealloc_part(detail::value_and_holder& part) {
  finalize(object_in(part));
  if (part.holder_constructed()) part.holder<Holder>().~Holder();
  part.set_holder_constructed(false);
}

// pybind11 asks for this just before a hand-written module takes an object as a unique_ptr.
py::trampoline_self_life_support* before_foreign_move(void* value) {
  for (Object* object : FewWrappers(value)) {
    if (object->ownership != Ownership::Owned) continue;
    Overrider* overrider = object->overrider();
    expire_lent(object);
    if (!overrider) continue;
    if (!overrider->bw_life_support) overrider->bw_life_support = new py::trampoline_self_life_support;
    return static_cast<py::trampoline_self_life_support*>(overrider->bw_life_support);
  }
  return nullptr;
}

void hold_borrowed(Object* object, void* value) {
  Holder& holder = start_holding(object, value, Ownership::Borrowed);
  holder.vptr = std::shared_ptr<void>(std::shared_ptr<void>(), value);
  holder.vptr_is_using_noop_deleter = true;
}

void hold_owned(Object* object, void* value, void* payload, Deleter deleter) {
  std::shared_ptr<void> owner(payload, py::memory::guarded_delete(deleter, true));
  Holder& holder = start_holding(object, value, Ownership::Owned);
  holder.vptr = payload == value ? std::move(owner) : std::shared_ptr<void>(owner, value);
  holder.vptr_is_using_std_default_delete = deleter == object->type->destroy && !object->type->is(kCustomDeleter);
}

void hold_shared(Object* object, void* value, const std::shared_ptr<void>& owner) {
  Holder& holder = start_holding(object, value, Ownership::Shared);
  holder.vptr = std::shared_ptr<void>(owner, value);
  holder.vptr_is_external_shared_ptr = true;
}

const std::shared_ptr<void>& held(Object* object) { return holder_of(object).vptr; }

bool can_hand_over(Object* object) {
  const Holder& holder = holder_of(object);
  return object->ownership == Ownership::Owned && !object->shares && !holder.is_disowned &&
         holder.vptr.use_count() == 1;
}

void set_deleting(Object* object, bool deleting) {
  holder_of(object).reset_vptr_deleter_armed_flag(py::memory::get_guarded_delete, deleting);
  holder_of(object).is_disowned = !deleting;
}

std::shared_ptr<void> let_go(Object* object, Fate fate) {
  if (object->fate != Fate::Alive) return nullptr;
  object->fate = fate;
  if (object->value) leave_registry(object);
  object->value = nullptr;
  status_of(object) = kHeld;
  return std::move(holder_of(object).vptr);
}

void drop_life_support(void* life_support) { delete static_cast<py::trampoline_self_life_support*>(life_support); }

std::size_t wrappers_at(const void* address, Object** found, std::size_t capacity) {
  std::size_t count = 0;
  auto& registry = internals->registered_instances;
  for (auto at = registry.find(address); at != registry.end() && at->first == address; ++at) {
    Object* object = find_object(reinterpret_cast<PyObject*>(at->second));
    if (object && count++ < capacity) found[count - 1] = object;
  }
  return count;
}

}  // namespace bwrt
