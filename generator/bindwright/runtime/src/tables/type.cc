#include "tables/type.h"

#include "python/errors.h"
#include "tables/kinds.h"
#include "tables/slots.h"

namespace bwrt {

const char* Type::name() const { return python ? python->tp_name : "this C++ type"; }

Slot Type::run(Operation operation, Slot first, Slot second, Slot third) const {
  if (!can(operation)) raise(PyExc_TypeError, "%s does not support this operation", name());
  Slot slots[] = {{}, first, second, third};
  thunk(operation)(slots);
  return slots[0];
}

void* Type::run_in(void* room, Operation operation, void* value) const {
  if (!can(operation)) raise(PyExc_TypeError, "%s cannot be copied", name());
  Slot slots[] = {slot_of(room), slot_of(value)};
  thunk(operation)(slots);
  return slots[0].p;
}

bool holds_pointers(const Type& type) {
  if (is_smart_pointer(type.kind)) return true;
  for (const Use& part : type.parts) {
    if (part.is(UseFlag::Ptr) || holds_pointers(*part.type)) return true;
  }
  return false;
}

void keep_on_heap(Type& type) {
  type.flags.add(TypeFlag::Heap);
  type.has_rooms = false;
  for (Type* derived : type.derived) keep_on_heap(*derived);
}

void* upcast_through_virtual_bases(Type* from, void* value, Type* to) {
  for (const Base& base : from->bases) {
    if (void* found = upcast(base.type, base.upcast(value), to)) return found;
  }
  return nullptr;
}

}  // namespace bwrt
