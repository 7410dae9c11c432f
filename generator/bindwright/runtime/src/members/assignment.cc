#include "members/assignment.h"

#include <bindwright/table.h>

#include <vector>

#include "calls/fast_path.h"
#include "conversion/cast_options.h"
#include "conversion/frame.h"
#include "conversion/load.h"
#include "conversion/wrapping.h"
#include "lifetimes/changes.h"
#include "lifetimes/keeping.h"
#include "members/view.h"
#include "objects/addresses.h"
#include "objects/instances.h"
#include "python/errors.h"
#include "python/reference.h"
#include "python/support.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

void call_setter(Function* setter, PyObject* instance, PyObject* value) {
  PyObject* args[] = {instance, value};
  Ref none(instance ? call_function(as_python(setter), args, 2, nullptr)
                    : call_function(as_python(setter), args + 1, 1, nullptr));
}

bool setter_accepts(Function* setter, PyObject* value) {
  ensure_parsed(setter);
  Frame frame;
  frame.pass = Pass::Implicit;
  frame.is_dry_run = true;
  Slot unused;
  return load(setter->overloads->params.back(), value, unused, frame);
}

Slot read_field(Function* getter, Object* object) {
  const Overload& read = *getter->overloads;
  Slot slots[2] = {{}, slot_of(object ? upcast(object->type(), usable(object), getter->scope) : nullptr)};
  slots[0].n = read.count_or_offset;
  read.thunk(slots);
  return slots[0];
}

// As in `obj.xs += [1.0]`, which ends by assigning the field's own view to it.
bool is_the_field_itself(const Use& field, Slot place, PyObject* value) {
  Object* object = find_object(value);
  if (!object || !object->value) return false;
  if (field.kind == TableKind::Unique) return object->value == field.type->run(Operation::Get, place).p;
  return object->value == place.p && object->type() == field.type;
}

// A set or map that has the field's own comparator, and the items of `value`.
Ref sorted_like_field(const Use& field, Slot place, PyObject* value) {
  Ref sorted(wrap_owned(field.type, field.type->run(Operation::Make, place).p, {}));
  support("_views.fill", "(OO)", sorted.get(), value);
  return sorted;
}

// Whether converting the value could read something that the assignment is about to invalidate.
bool may_be_part_of_field(const Use& field) {
  if (holds_pointers(*field.type) || field.type->is(TypeFlag::Trivial)) return false;
  bool holds_only_numbers =
      is_container(field.kind) && field.kind != TableKind::Mapping && is_number(field.type->parts[0].kind);
  return !holds_only_numbers;
}

// The old value may point to what was kept for this field, which is about to be let go.
void share_kept_with_old_value(Object* object, const Change& change, const Function* setter) {
  if (!object || !setter || !change.detached().size()) return;
  for (PyObject* kept : kept_for_field(object, setter->overloads)) {
    for (Object* old_value : change.detached()) keep_with_wrapper(old_value, kept);
  }
}

// C++ cannot assign an array, but its elements can be assigned through a view.
void assign_elements(const Use& field, Slot place, Object* object, PyObject* items) {
  CastOptions options;
  options.lender = object;
  support("_values.refill", "(NO)", wrap_borrowed(field.type, place.p, options), items);
}

}  // namespace

bool holds_objects(const Overload& getter) {
  return getter.is(CallFlag::Field) && can_have_wrappers(getter.result.kind) && getter.result.is(UseFlag::Ref);
}

void assign_objects(Function* getter, Function* setter, PyObject* instance, PyObject* value) {
  const Use& field = getter->overloads->result;
  Object* object = instance ? find_object(instance, getter->scope) : nullptr;
  if (instance && (!object || object->read_only)) {
    if (setter) return call_setter(setter, instance, value);
    return void(support("_values.refill", "(NO)", call_function(as_python(getter), &instance, 1, nullptr), value));
  }
  Slot place = read_field(getter, object);
  if (is_the_field_itself(field, place, value)) return;
  // Most assignments of plain data have no wrapper to look after.
  if (setter && field.type->is(TypeFlag::Trivial) && !may_have_wrappers(*field.type)) {
    return call_setter(setter, instance, value);
  }
  Ref assigned = share(value);
  if (has_keys(field.kind) && field.type->can(Operation::Make)) {
    assigned = sorted_like_field(field, place, value);
  } else if (!setter) {
    assigned = support("_views.items_for_array", "(On)", value, Py_ssize_t(field.type->run(Operation::Size, place).i));
  } else if (!setter_accepts(setter, value)) {
    // It raises, and leaves the field as it is.
    return call_setter(setter, instance, value);
  }
  if (may_be_part_of_field(field) && !(has_keys(field.kind) && field.type->can(Operation::Make))) {
    assigned = support("_values.detached", "(O)", assigned.get());
  }
  // Converting can run any code.
  place = read_field(getter, object);
  if (is_container(field.kind)) before_view_changes(place.p);
  Change change(object);
  change.add(field, place, Fate::Overwritten);
  change.begin();
  share_kept_with_old_value(object, change, setter);
  if (setter) {
    call_setter(setter, instance, assigned);
  } else {
    assign_elements(field, place, object, assigned);
  }
  change.finish();
}

}  // namespace bwrt
