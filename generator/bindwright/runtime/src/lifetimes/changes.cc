#include "lifetimes/changes.h"

#include <algorithm>

#include "lifetimes/borrowing.h"
#include "lifetimes/detaching.h"
#include "lifetimes/in_use.h"
#include "lifetimes/losses.h"
#include "objects/elements.h"
#include "objects/addresses.h"
#include "objects/state.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

// Whether the value may have wrappers that go with it. What a pointer points to does not.
bool stores_objects(const Use& use) { return can_have_wrappers(use.kind) && !use.is(UseFlag::Ptr); }

bool lives_on(Fate fate) { return fate == Fate::Overwritten || fate == Fate::Erased; }

bool is_moved(Fate fate) { return fate == Fate::Moved || fate == Fate::Reordered; }

// Whether moving the container leaves its elements where they are, and the container empty.
bool hands_elements_over(const Type& type) { return type.is(TypeFlag::Standard) && !type.is(TypeFlag::Fixed); }

// Assigning to an object that was moved from may not be like assigning to a whole one.
Transport transport_for(const Type& type, Fate fate) {
  bool is_copied = fate == Fate::Overwritten && !hands_elements_over(type) && type.can(Operation::Copy);
  return is_copied ? Transport::Copy : Transport::Move;
}

// Whether NumPy uses some of the value's own bytes, so that its wrapper cannot stand for any others.
bool has_exported_bytes(Memory memory) {
  return std::any_of(process->exported_views.begin(), process->exported_views.end(), [&](const Object* view) {
    return view->type()->is(TypeFlag::Fixed) && memory.contains(view->value);
  });
}

// The wrapper that is to own the old value. A writable one is best, as the others will be borrowed from it.
Object* heir_among(const std::vector<Object*>& wrappers, const Type* type) {
  Object* heir = nullptr;
  for (Object* wrapper : wrappers) {
    if (wrapper->type() == type && (!heir || heir->read_only)) heir = wrapper;
  }
  return heir;
}

std::vector<Object*> borrowed_wrappers_of(const Type* type, void* value) {
  std::vector<Object*> wrappers = wrappers_of(type, value);
  auto owns = [](Object* wrapper) { return !wrapper->is_borrowed(); };
  wrappers.erase(std::remove_if(wrappers.begin(), wrappers.end(), owns), wrappers.end());
  return wrappers;
}

}  // namespace

void Change::add(const Use& use, Slot value, Fate fate) {
  if (!stores_objects(use) || !value.p) return;
  if (is_smart_pointer(use.kind)) return add_pointee(use, value, fate);
  if (use.kind == TableKind::Class || is_container(use.kind)) return add_object(use, value, fate);
  // An optional or a variant may hold nothing afterwards, or something else.
  bool may_empty = fate == Fate::Overwritten && use.kind != TableKind::Tuple;
  add_parts(use, value, may_empty ? Fate::Erased : fate);
}

void Change::add_parts(const Use& use, Slot value, Fate fate) {
  const Type& type = *use.type;
  if (use.kind == TableKind::Function || use.kind == TableKind::Span || !type.can(Operation::Each)) return;
  if (std::none_of(type.parts.begin(), type.parts.end(), stores_objects)) return;
  walk(type, value.p, [&](int part, Slot item) {
    bool is_key = part == 0 && has_keys(use.kind);
    if (!is_key) add(type.parts[part], item, fate);
  });
}

void Change::add_pointee(const Use& use, Slot value, Fate fate) {
  const Type& type = *use.type;
  if (is_moved(fate) || type.is(TypeFlag::Weak) || !stores_objects(type.parts[0])) return;
  Slot pointee = type.run(Operation::Get, value);
  if (!pointee.p) return;
  frees_memory_ = true;
  std::vector<Object*> wrappers = borrowed_wrappers_of(type.parts[0].type, pointee.p);
  // The pointee of a shared_ptr has wrappers that own it, and those are left alone.
  if (use.kind == TableKind::Shared) return add_losses(wrappers);
  add_memory(Memory(pointee.p, type.parts[0].type->size), Fate::Destroyed);
  Object* heir = wrappers.empty() ? nullptr : heir_among(wrappers, wrappers.front()->type());
  if (heir && lives_on(fate) && heir->type()->destroy && !type.is(TypeFlag::CustomDeleter)) {
    detached_.add(heir);
    detachments_.push_back({heir, fate, value, &type});
  } else {
    add_losses(wrappers);
  }
}

void Change::add_object(const Use& use, Slot value, Fate fate) {
  const Type& type = *use.type;
  Memory memory(value.p, type.size);
  add_memory(memory, fate);
  frees_memory_ |= fate != Fate::Overwritten || !type.is(TypeFlag::Trivial);
  std::vector<Object*> wrappers = borrowed_wrappers_of(&type, value.p);
  Object* heir =
      lives_on(fate) && can_detach(type) && !has_exported_bytes(memory) ? heir_among(wrappers, &type) : nullptr;
  bool is_resizable = is_container(use.kind) && !type.is(TypeFlag::Fixed);
  if (is_resizable) add_resizing(type, value.p, !(heir && hands_elements_over(type)) && !is_moved(fate));
  if (heir) {
    detached_.add(heir);
    detachments_.push_back({heir, fate, {}, nullptr});
  } else if (fate == Fate::Overwritten) {
    // They stay, and will show the new value.
    std::vector<Object*> lent;
    for (Object* wrapper : wrappers) add_all_but_members(wrapper, lent);
    if (!is_container(use.kind)) add_losses(lent);
  } else if (fate == Fate::Reordered) {
    for (Object* wrapper : wrappers) reordered_.add(wrapper);
  } else {
    add_losses(wrappers);
  }
  // A vector that is moved leaves its elements where they are. Another container may be copied instead.
  if (is_moved(fate) && hands_elements_over(type) && (fate == Fate::Reordered || type.can(Operation::Capacity))) return;
  if (!heir) return add_parts(use, value, is_resizable && fate == Fate::Overwritten ? Fate::Erased : fate);
  if (!stores_elements(heir) || !type.can(Operation::Each)) return;
  // An element may also have a wrapper that was reached some other way. Its first member has the same address.
  for (void* element : element_objects(type, value.p)) {
    for (Object* stray : borrowed_wrappers_of(object_part(type).type, element)) {
      if (stray->owner() != heir && !stray->contains(heir->value)) strays_.push_back({stray, heir});
    }
  }
}

void Change::add_resizing(const Type& type, void* container, bool frees_block) {
  // C++ expects a callback to change what it has handed to that callback.
  bool was_handed_over = changed_ && root_of(changed_)->is_on_loan;
  for (Object* used : was_handed_over ? std::vector<Object*>() : objects_in_use()) {
    if (used->value == container && used->type() == &type) raise_in_use(used);
  }
  if (frees_block) refuse_if_exported(type, container);
  frees_memory_ |= frees_block;
  if (!process->pins.by_address.empty()) rewritten_.push_back({container, type.size});
}

void Change::add_memory(Memory memory, Fate fate) {
  if (process->pins.by_address.empty()) return;
  Reach reach = fate == Fate::Overwritten ? Reach::Beyond : is_moved(fate) ? Reach::Itself : Reach::Either;
  lost_.push_back({memory, reach});
  if (!is_moved(fate)) rewritten_.push_back(memory);
}

void Change::add_losses(const std::vector<Object*>& objects) {
  for (Object* object : objects) doomed_.add(object);
}

void Change::refuse_if_pinned() {
  auto by_start = [](Memory one, Memory other) { return one.start < other.start; };
  std::sort(rewritten_.begin(), rewritten_.end(), by_start);
  PinSearch search;
  search.ignores_word = [&](const void* word) {
    auto after = std::upper_bound(rewritten_.begin(), rewritten_.end(), Memory(word, 0), by_start);
    // A container's own bytes may be listed after those of what it is in.
    for (int back = 0; back < 2 && after != rewritten_.begin(); ++back) {
      if ((--after)->contains(word)) return true;
    }
    return false;
  };
  for (const LostMemory& lost : lost_) {
    if (Object* pinner = find_pinner(lost.memory, lost.reach, search)) raise_pinned(pinner);
  }
}

void Change::refuse_if_unsafe() {
  refuse_if_pinned();
  std::vector<Object*> lost = doomed_.all();
  for (Object* object : reordered_) add_all_but_members(object, lost);
  for (const auto& [object, fate, unique, unique_type] : detachments_) {
    if (!unique_type && !hands_elements_over(*object->type())) add_all_but_members(object, lost);
  }
  if (!process->exported_views.empty()) {
    for (std::size_t index = 0, count = lost.size(); index < count; ++index) add_descendants(lost[index], lost);
    for (Object* object : lost) {
      if (object->links().buffer_exports) raise_exported();
    }
  }
  lost.insert(lost.end(), reordered_.begin(), reordered_.end());
  for (const Detachment& detachment : detachments_) {
    if (detachment.fate == Fate::Erased && !detachment.unique_type) lost.push_back(detachment.object);
  }
  refuse_if_in_use(lost);
}

void Change::begin() {
  refuse_if_unsafe();
  if (frees_memory_) watch_.begin(changed_);
  StrongReferences strays;
  for (const auto& [stray, view] : strays_) strays.add(stray);
  for (const auto& [stray, view] : strays_) change_owner(stray, view);
  for (const auto& [object, fate, unique, unique_type] : detachments_) {
    if (!object->value || !object->is_borrowed()) continue;
    if (unique_type) {
      unique_type->run(Operation::Release, unique);
      detach_pointee(object);
    } else {
      detach(object, transport_for(*object->type(), fate));
    }
  }
  invalidate_wrappers(doomed_.all());
}

void Change::finish() { watch_.finish(); }

}  // namespace bwrt
