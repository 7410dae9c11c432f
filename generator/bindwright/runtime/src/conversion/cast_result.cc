#include "conversion/cast_result.h"

#include <memory>
#include <string>

#include "conversion/cast.h"
#include "conversion/cast_options.h"
#include "python/text.h"
#include "tables/use.h"
#include "vocabulary.h"
#include "objects/instances.h"
#include "tables/contract.h"

namespace bwrt {
namespace {

// A std::string that is returned by value was constructed in the caller's StringStorage.
PyObject* take_string(const Use& use, Slot result, const CastOptions& options) {
  auto destroy = [](std::string* text) { std::destroy_at(text); };
  std::unique_ptr<std::string, decltype(destroy)> text(static_cast<std::string*>(result.p), destroy);
  return options.bytes ? to_python(use, result, options) : decode(*text);
}

CastPolicy policy_of(const Use& result) {
  if (result.is(UseFlag::Owned) || !result.is_indirect()) return CastPolicy::Take;
  return result.is(UseFlag::Copied) ? CastPolicy::Copy : CastPolicy::Borrow;
}

// An item belongs to the collection, not to the iterator that gave it.
void adjust_for_iterator(const void* item, CastOptions& options) {
  Object* iterator = options.lender;
  // An iterator that hands out its own member changes it at the next step.
  if (options.policy == CastPolicy::Borrow && iterator->contains(item)) options.policy = CastPolicy::Copy;
  if (iterator->owner()) options.lender = iterator->owner();
}

}  // namespace

PyObject* result_to_python(const Overload& overload, Slot result, Object* lender, const std::vector<Ref>* sources,
                           bool keeps_sources) {
  const Use& use = overload.result;
  CastOptions options;
  set_lender(overload, lender, options);
  options.depends = keeps_sources || use.is(UseFlag::Depends);
  options.sources = sources;
  options.bytes = use.is(UseFlag::Bytes);
  options.text_keys = use.is(UseFlag::TextKeys);
  if (use.kind == TableKind::String && !use.is_indirect()) return take_string(use, result, options);
  if (use.is(UseFlag::MaybeOwned) && !result.n) {
    // The thunk found that this result is not Python's to delete.
    Use borrowed = use;
    borrowed.flags.remove(UseFlag::Owned);
    return to_python(borrowed, result, options);
  }
  options.policy = policy_of(use);
  bool is_field_of_const = overload.is(CallFlag::Field) && options.lender && options.lender->read_only;
  options.read_only = use.is(UseFlag::Const) || is_field_of_const;
  if (overload.is(CallFlag::Next) && options.lender) adjust_for_iterator(result.p, options);
  if (use.is(UseFlag::Detached)) {
    options.lender = nullptr;
    if (!keeps_sources) options.sources = nullptr;
  }
  return with_origin(to_python(use, result, options), use);
}

void set_lender(const Overload& overload, Object* self, CastOptions& options) {
  if (!self || overload.params[0].is(UseFlag::Detached)) return;
  options.lender = self;
  options.needs_only_pointees = overload.params[0].is(UseFlag::LendsPointees);
}

PyObject* with_origin(PyObject* result, const Use& use) {
  Object* object = use.contract ? find_object(result) : nullptr;
  // A wrapper that Python had already knows better.
  if (object && Py_REFCNT(result) == 1) object->own_links().contract = use.contract;
  return result;
}

}  // namespace bwrt
