#include "calls/general_path.h"

#include <alloca.h>
#include <bindwright/table.h>

#include <vector>

#include "callbacks/base_call.h"
#include "calls/argument_effects.h"
#include "calls/giving_away.h"
#include "calls/loaded_arguments.h"
#include "conversion/cast.h"
#include "conversion/cast_options.h"
#include "conversion/cast_result.h"
#include "conversion/number_memory.h"
#include "lifetimes/callback_holders.h"
#include "lifetimes/destruction.h"
#include "lifetimes/keeping.h"
#include "lifetimes/pins.h"
#include "objects/activity.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "python/errors.h"
#include "python/reference.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "tables/use.h"
#include "vocabulary.h"
#include "calls/kept_arguments.h"

namespace bwrt {
namespace {

// The class's own deleter will do for an overrider if it reaches the overrider's destructor.
Deleter deleter_for_overrider(const Type& type) {
  bool has_one = type.is(TypeFlag::CustomDeleter) || (type.is(TypeFlag::VirtualDestructor) && type.destroy);
  return has_one ? nullptr : type.destroy_subclass;
}

Ref finish_construction(const Overload& overload, LoadedArguments& loaded, Object* target) {
  Slot made = loaded.slots[0];
  adopt(target, made.p, overload.makes_overrider ? deleter_for_overrider(*target->type()) : nullptr);
  if (overload.makes_overrider) {
    // The thunk gives the address of the object's Overrider base too.
    auto* overrider = reinterpret_cast<Overrider*>(made.n);
    overrider->bw_object = target;
    target->ensure_extra().overrider = overrider;
    begin_using_callback(target->self());
    // A hand-written module then keeps the wrapper for as long as it shares the value.
    target->instance()->is_alias = !target->type()->can(Operation::Share);
  }
  keep_stored_arguments(overload, loaded, target);
  return share(Py_None);
}

// The result and then each output, in a tuple if that makes more than one.
Ref with_outputs(const Overload& overload, const LoadedArguments& loaded, PyObject* result, CastOptions options) {
  Ref results(PyList_New(0));
  if (overload.result.kind != TableKind::Void) checked(PyList_Append(results, result));
  options.policy = CastPolicy::Move;
  for (std::size_t index = 0; index < loaded.count; ++index) {
    const Use& use = loaded.params[index];
    if (!use.is_output()) continue;
    options.bytes = use.is(UseFlag::Bytes);
    options.depends = loaded.results_keep || use.is(UseFlag::Depends);
    Slot output = loaded.slot_for(index);
    if (use.is(UseFlag::Buffer) && is_number(use.kind)) output = read_number(*use.type, output.p);
    checked(PyList_Append(results, Ref(with_origin(to_python(use, output, options), use))));
  }
  if (PyList_GET_SIZE(results.get()) == 1) return share(PyList_GET_ITEM(results.get(), 0));
  return Ref(PyList_AsTuple(results));
}

Ref collect_results(const Overload& overload, LoadedArguments& loaded, Object* self) {
  CastOptions options;
  if (self && self->value) set_lender(overload, self, options);
  // An instance of a hand-written class has no Object to lend from, but can still be kept.
  if (!self && overload.has_self()) loaded.lenders.push_back(share(loaded.given[0]));
  if (!loaded.lenders.empty()) options.sources = &loaded.lenders;
  if (overload.is_exhausted(loaded.slots)) {
    PyErr_SetNone(PyExc_StopIteration);
    throw_python_error();
  }
  Ref result(result_to_python(overload, loaded.slots[0], options.lender, options.sources, loaded.results_keep));
  if (overload.has_outputs) return with_outputs(overload, loaded, result, options);
  return result;
}

void run_thunk(Call& call, const LoadedArguments& loaded, Object* self) {
  const Overload& overload = call.overload;
  loaded.slots[0].n = loaded.count == loaded.params.size() ? overload.count_or_offset : loaded.count;
  BaseCall base_call(self, overload);
  call.run([&] {
    GilRelease released(overload.is(CallFlag::NoGil) || may_deadlock(overload));
    overload.thunk(loaded.slots);
  });
}

void run_watched(Call& call, const LoadedArguments& loaded, Object* self, Watches& watches) {
  try {
    run_thunk(call, loaded, self);
  } catch (...) {
    watches.finish();
    throw;
  }
  watches.finish();
}

// Deleting what another object still uses has to wait for that one to go. Returns whether this was such a call.
bool close_later(const Overload& overload, const LoadedArguments& loaded) {
  Object* object = overload.is(CallFlag::Closes) ? find_object(loaded.given[0]) : nullptr;
  if (!object || object->ownership != Ownership::Owned || !object->links().cpp_users) return false;
  close_object(object);
  return true;
}

Ref call_loaded(const Overload& overload, LoadedArguments& loaded, Object* target) {
  if (close_later(overload, loaded)) return share(Py_None);
  Object* self = overload.has_self() ? find_object(loaded.given[0], loaded.params[0].type) : nullptr;
  Watches watches;
  if (overload.updates_arguments) invalidate_changed_arguments(loaded, watches);
  if (overload.changes_arguments) watch_storage(loaded, watches);
  if (!loaded.kept.empty()) sweep_pins();
  // A field lets go of its old value only once it has the new one.
  std::vector<Ref> replaced;
  if (overload.is(CallFlag::Field) && self && loaded.params.back().is(UseFlag::Keep)) {
    replaced = forget_field(self, &overload);
  }
  if (!target) keep_stored_arguments(overload, loaded, self);
  if (overload.changes_arguments) give_up_arguments(loaded);
  StringStorage text;
  Reservation reservation(overload.is(CallFlag::InRoom) && !target ? overload.result.type : nullptr);
  loaded.slots[0].p = target ? room_if_any(target) : overload.is(CallFlag::InRoom) ? reservation.room() : &text;
  bool may_hold_callbacks = activity->starts_threads && activity->live_callbacks;
  if (may_hold_callbacks && !target) note_holders(loaded.given, loaded.params.size(), nullptr);
  Call call(overload, loaded.given, loaded.params.size());
  if (watches.is_empty()) {
    run_thunk(call, loaded, self);
  } else {
    run_watched(call, loaded, self, watches);
  }
  Ref result = target ? finish_construction(overload, loaded, target) : collect_results(overload, loaded, self);
  if (may_hold_callbacks) note_holders(loaded.given, loaded.params.size(), target ? target : find_object(result));
  if (overload.changes_arguments) pass_to_adopters(overload, loaded, target ? target->self() : result.get());
  if (overload.updates_arguments) update_arguments(loaded);
  release_arguments(overload, loaded, target ? target : self);
  if (target && !loaded.pinned.empty()) keep_for_pinners(loaded, target);
  if (call.has_deferred_error()) call.raise_deferred_error();
  return result;
}

}  // namespace

// Never inlined, because alloca() in the caller's loop would grow the stack with each overload.
BW_NOINLINE PyObject* try_overload(const Overload& overload, const Arguments& arguments, Frame& frame, Object* target) {
  std::size_t slot_count = overload.params.size() + 1;
  auto* given = static_cast<PyObject**>(alloca(slot_count * sizeof(PyObject*)));
  auto* slots = static_cast<Slot*>(alloca(slot_count * sizeof(Slot)));
  if (!arrange_arguments(overload, arguments, given)) return nullptr;
  LoadedArguments loaded(overload, given, slots);
  loaded.is_construction = target;
  if (!load_arguments(overload, loaded, frame)) return nullptr;
  return call_loaded(overload, loaded, target).release();
}

}  // namespace bwrt
