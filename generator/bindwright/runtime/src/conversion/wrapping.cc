#include "conversion/wrapping.h"

#include <vector>

#include "lifetimes/borrowing.h"
#include "lifetimes/keeping.h"
#include "objects/addresses.h"
#include "objects/holder.h"
#include "objects/instances.h"
#include "python/reference.h"
#include "tables/registry.h"
#include "tables/slots.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

void keep_what_it_needs(Object* object, Object* original) {
  std::vector<Ref> inherited;
  collect_kept(original, inherited);
  for (const Ref& kept : inherited) keep_with_wrapper(object, kept);
}

// A view borrows from the lender, or else from its first source, so that it is invalidated when that changes.
void borrow_from_sources(Object* view, const CastOptions& options) {
  if (options.lender && options.needs_only_pointees) {
    if (options.lender->owner()) lend(options.lender->owner(), view);
    keep_what_it_needs(view, options.lender);
  } else if (options.lender) {
    lend(options.lender, view);
  }
  if (!options.sources) return;
  for (const Ref& source : *options.sources) {
    Object* lender = view->owner() ? nullptr : find_object(source);
    if (lender && lender->value) {
      lend(lender, view);
    } else {
      keep_with_wrapper(view, source);
    }
  }
}

// Whether a new borrowed wrapper would keep alive just what this one does.
bool is_tied_alike(Object* known, const CastOptions& options) {
  if (options.lender) return root_of(known) == root_of(options.lender);
  return !options.sources && !options.new_borrowers && !known->owner() && !known->is_on_loan;
}

bool is_instance(const Object* object, const Type* type) {
  return object->type() == type || (type->python && is_subtype(object->type(), type));
}

// The object is a `type` at `value`, and a `cpp` at `whole`.
BW_NOINLINE Type* bound_class_of(Type* type, void*& value, const std::type_info& cpp, void* whole) {
  if (Type* exact = find_polymorphic_type(cpp)) {
    if (!is_subtype(exact, type)) return type;
    value = whole;
    return exact;
  }
  // Its own class is not bound, but one on the way to it may be.
  for (const Descendant& descendant : type->descendants) {
    if (void* as_descendant = descendant.downcast(value)) {
      value = as_descendant;
      return most_derived(descendant.type, value);
    }
  }
  return type;
}

}  // namespace

BW_NOINLINE PyObject* wrap_borrowed(Type* type, void* value, const CastOptions& options) {
  type = most_derived(type, value);
  Object* owning_wrapper = nullptr;
  Object* reusable = find_wrapper_at(value, [&](Object* known) {
    if (!is_instance(known, type)) return false;
    bool is_same_view = known->read_only == options.read_only && known->gives_bytes == options.bytes;
    if (known->is_borrowed()) return is_same_view && is_tied_alike(known, options);
    owning_wrapper = known;
    return is_same_view || known->overrider();
  });
  if (reusable) return Py_NewRef(reusable->self());
  Object* object = new_wrapper_for(type, options);
  Ref python(object->self());
  hold_borrowed(object, value);
  object->read_only = options.read_only;
  object->is_replaceable = options.is_replaceable;
  if (owning_wrapper) {
    // The real owner is known, so the options' guess at it is not needed.
    lend(owning_wrapper, object);
  } else {
    borrow_from_sources(object, options);
    if (options.new_borrowers) options.new_borrowers->push_back(share(python));
  }
  return python.release();
}

BW_FLATTEN PyObject* wrap_lent(Type* type, void* value, Object* lender, bool read_only) {
  type = most_derived(type, value);
  // A first member has the address of its owner, which is of no use as its wrapper.
  auto may_do = [&](Object* known) { return known->type() == type || !type->derived.empty(); };
  if (!BW_LIKELY(!find_wrapper_at(value, may_do))) {
    CastOptions options;
    options.lender = lender;
    options.read_only = read_only;
    return wrap_borrowed(type, value, options);
  }
  Object* object = new_wrapper(type);
  Ref python(object->self());
  hold_borrowed(object, value);
  object->read_only = read_only;
  lend(lender, object);
  return python.release();
}

PyObject* wrap_owned(Type* type, void* value, const CastOptions& options, Deleter deleter) {
  Object* reserved = type->is(TypeFlag::Rooms) ? wrapper_around(value) : nullptr;
  // A rule may say that a pointer to an object which Python has already is to be owned.
  if (reserved && reserved->state != ObjectState::Uninitialised) return Py_NewRef(reserved->self());
  Object* object = reserved ? reserved : new_wrapper(type);
  Ref python = reserved ? share(reserved->self()) : Ref(object->self());
  object->gives_bytes = options.bytes;
  object->gives_text_keys = options.text_keys;
  adopt(object, value, deleter);
  object->read_only = options.read_only;
  if (!type->is(TypeFlag::Points) && !options.depends) return python.release();
  // A handle, such as an iterator, is a view in all but name.
  if (type->is(TypeFlag::Handle)) {
    borrow_from_sources(object, options);
  } else {
    keep_sources(object, options);
  }
  return python.release();
}

Object* new_wrapper_for(Type* type, const CastOptions& options) {
  Object* object = new_wrapper(type);
  object->gives_bytes = options.bytes;
  object->gives_text_keys = options.text_keys;
  return object;
}

Type* most_derived(Type* type, void*& value) {
  if (!type->can(Operation::Dynamic)) return type;
  Slot slots[2] = {{}, slot_of(value)};
  type->thunk(Operation::Dynamic)(slots);
  auto* cpp = reinterpret_cast<const std::type_info*>(slots[0].n);
  // A library that was compiled without RTTI has none for its classes.
  return cpp == type->cpp || !cpp ? type : bound_class_of(type, value, *cpp, slots[0].p);
}

void keep_sources(Object* object, const CastOptions& options) {
  if (options.lender && (options.needs_only_pointees || options.lender->type() == object->type())) {
    // Like a copy, it needs what the original needs. Keeping the original would make `x = x.next()` a chain.
    keep_what_it_needs(object, options.lender);
  } else if (options.lender) {
    keep_with_wrapper(object, options.lender->self());
  }
  if (!options.sources) return;
  for (const Ref& source : *options.sources) keep_with_wrapper(object, source);
}

}  // namespace bwrt
