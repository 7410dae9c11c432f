// A room is the space for a value inside its wrapper. A value there needs no allocation and no entry in any table:
// one bit for each possible address says whether a room starts there, and so leads from a pointer to its wrapper.
//
// C++ may share such a value, and go on using it after the wrapper has died. `Object::room_users` then counts the
// wrapper and the shared_ptr's deleter, and the last of the two frees the block.
#pragma once

#include <cstdint>
#include <memory>

#include "objects/object.h"
#include "objects/state.h"
#include "python/api.h"

namespace bwrt {

constexpr std::size_t kRoomAlignment = 16;
static_assert((sizeof(Instance) + sizeof(Object)) % kRoomAlignment == 0);

// The bits are kept for each region of this many bytes that has ever had a room.
constexpr std::size_t kRegionSize = 1 << 20;

// Null if it has had none.
std::uint64_t* find_region(std::uintptr_t region);

BW_INLINE std::uint64_t* bits_of_region(std::uintptr_t address) {
  std::uintptr_t region = address / kRegionSize;
  const RoomMap::Recent& recent = process->rooms.recent[region % std::size(process->rooms.recent)];
  return BW_LIKELY(recent.region == region) ? recent.bits : find_region(region);
}

// The wrapper whose room starts at `address`, whether or not it has a value. Null if there is none.
BW_INLINE Object* wrapper_around(const void* room) {
  auto address = reinterpret_cast<std::uintptr_t>(room);
  const std::uint64_t* bits = address % kRoomAlignment ? nullptr : bits_of_region(address);
  std::size_t index = address % kRegionSize / kRoomAlignment;
  bool is_room = bits && bits[index / 64] >> index % 64 & 1;
  return is_room ? reinterpret_cast<Object*>(address - sizeof(Object)) : nullptr;
}

// A room is marked for as long as its block is allocated.
void mark_room(const void* room, bool is_there);

// The first owner of a value in a room. The last may be dropped on any thread.
std::shared_ptr<void> share_room(Object* object);

// For a wrapper that is dying. Returns whether its block may be freed now.
inline bool leave_room(Object* object) { return !object->room_users || --object->room_users == 0; }

// Frees the blocks that C++ was the last to use, as it could not do so without the GIL.
void free_abandoned_blocks();

// Frees an embedded wrapper's memory.
void free_block(Object* object);

}  // namespace bwrt
