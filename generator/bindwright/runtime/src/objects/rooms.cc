// This also defines table.h's placement operators.
#include "objects/rooms.h"

#include <bindwright/table.h>

#include <iterator>
#include <utility>

void* operator new(std::size_t size, bwrt::Slot& room) { return room.p ? room.p : ::operator new(size); }

void operator delete(void* memory, bwrt::Slot& room) {
  if (!room.p) ::operator delete(memory);
}

namespace bwrt {
namespace {

// An abandoned block's holder is not in use, so one of its words links the list.
Object* next_abandoned(const Object* object) {
  return reinterpret_cast<Object*>(const_cast<std::type_info*>(object->deleter_type));
}

void abandon(Object* object) {
  Object* first = process->rooms.abandoned;
  do {
    object->deleter_type = reinterpret_cast<std::type_info*>(first);
  } while (!process->rooms.abandoned.compare_exchange_weak(first, object));
}

}  // namespace

BW_NOINLINE std::uint64_t* find_region(std::uintptr_t region) {
  RoomMap& rooms = process->rooms;
  auto found = rooms.regions.find(region);
  std::uint64_t* bits = found == rooms.regions.end() ? nullptr : found->second;
  rooms.recent[region % std::size(rooms.recent)] = {region, bits};
  return bits;
}

void mark_room(const void* room, bool is_there) {
  auto address = reinterpret_cast<std::uintptr_t>(room);
  std::uint64_t* bits = bits_of_region(address);
  if (!bits) {
    process->rooms.regions[address / kRegionSize] = new std::uint64_t[kRegionSize / kRoomAlignment / 64]();
    bits = find_region(address / kRegionSize);
  }
  std::size_t index = address % kRegionSize / kRoomAlignment;
  std::uint64_t bit = std::uint64_t(1) << index % 64;
  bits[index / 64] = is_there ? bits[index / 64] | bit : bits[index / 64] & ~bit;
}

std::shared_ptr<void> share_room(Object* object) {
  free_abandoned_blocks();
  constexpr int kWrapperAndDeleter = 2;
  object->room_users = kWrapperAndDeleter;
  return {object->value, [object, destruct = object->type()->destruct](void* value) {
            if (destruct) destruct(value);
            if (--object->room_users == 0) abandon(object);
          }};
}

void free_abandoned_blocks() {
  if (!process->rooms.abandoned.load(std::memory_order_relaxed)) return;
  for (Object* object = process->rooms.abandoned.exchange(nullptr); object;) {
    free_block(std::exchange(object, next_abandoned(object)));
  }
}

BW_NOINLINE void free_block(Object* object) {
  Instance* instance = object->instance();
  if (instance->has_room) mark_room(object->room(), false);
  if (instance->lacks_gc_header) {
    PyObject_Free(instance);
  } else {
    PyObject_GC_Del(instance);
  }
}

}  // namespace bwrt
