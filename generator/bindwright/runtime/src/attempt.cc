// Calling one overload by the general path: keywords, defaults, conversions, outputs and lifetimes.
#include <alloca.h>

#include "call.h"

namespace bwrt {
namespace {

class Attempt {
 public:
  Attempt(const Overload& overload, PyObject** given, Slot* slots, Frame& frame)
      : overload_(overload), params_(overload.params), given_(given), slots_(slots + 1), frame_(frame) {}

  // Lays the arguments out by parameter.
  bool arrange(Arguments arguments) {
    std::size_t keywords = arguments.names ? PyTuple_GET_SIZE(arguments.names) : 0;
    std::size_t total = arguments.count + keywords;
    if (total > static_cast<std::size_t>(overload_.most) || total < static_cast<std::size_t>(overload_.least))
      return false;
    std::size_t next = 0;
    for (std::size_t index = 0; index < params_.size(); ++index) {
      const Use& use = params_[index];
      given_[index] = nullptr;
      if (use.is(kOut | kHidden)) continue;
      if (next < arguments.count) {
        given_[index] = arguments.values[next++];
      } else if ((given_[index] = keyword(arguments, use.name))) {
        --keywords;
      } else if (!use.is(kOptional)) {
        return false;
      }
    }
    return !keywords;
  }

  bool load_all() {
    passed_ = params_.size();
    for (std::size_t index = passed_; index-- && is_omitted(index);) {
      if (!params_[index].default_value) passed_ = index;
    }
    for (std::size_t index = 0; index < passed_; ++index) {
      const Use& use = params_[index];
      frame_.sources = use.is(kKeep) ? &kept_ : use.is(kLends) ? &lenders_ : nullptr;
      frame_.keeps_temporaries = !use.is(kCopied);
      std::size_t kept_before = kept_.size();
      bool loaded = load_one(use, index);
      frame_.sources = nullptr;
      if (!loaded) return false;
      for (std::size_t at = kept_before; use.is(kLends) && at < kept_.size(); ++at)
        lenders_.push_back(share(kept_[at]));
    }
    return frame_.rehearsal || fill_counts();
  }

  void forget() {
    kept_.clear();
    lenders_.clear();
    frame_.clear();
  }

  PyObject* call(Object* target) {
    Object* self = !params_.empty() && params_[0].is(kSelf) ? find_object(given_[0], params_[0].type) : nullptr;
    prepare_arguments();
    // A field lets go of its old value only once it has the new one.
    std::vector<Ref> replaced;
    if (overload_.is(kField) && self && params_.back().is(kKeep)) replaced = forget_field(self, &overload_);
    if (!target) keep_arguments(self);
    StringResult text;
    Slot* slots = slots_ - 1;
    slots[0].p = &text;
    slots[0].n = passed_ == params_.size() ? overload_.given : passed_;
    {
      BaseCall base_call(self, overload_);
      Unlocked unlocked(overload_.is(kNoGil) || (may_deadlock() && !overload_.is(kField)));
      overload_.thunk(slots);
    }
    Ref result = target ? finish_construction(target) : collect_results(self);
    settle_arguments();
    if (errors_are_waiting) raise_waiting_error();
    return result.release();
  }

 private:
  static PyObject* keyword(Arguments arguments, PyObject* name) {
    for (Py_ssize_t index = 0; arguments.names && index < PyTuple_GET_SIZE(arguments.names); ++index) {
      PyObject* candidate = PyTuple_GET_ITEM(arguments.names, index);
      bool is_same = candidate == name || (!PyUnicode_CHECK_INTERNED(candidate) && !PyUnicode_Compare(candidate, name));
      if (is_same) return arguments.values[arguments.count + index];
    }
    return nullptr;
  }

  bool is_omitted(std::size_t index) const {
    const Use& use = params_[index];
    return !given_[index] && use.is(kOptional) && !use.is(kCount | kOut);
  }

  bool load_one(const Use& use, std::size_t index) {
    Slot& slot = slots_[index];
    if (given_[index]) return load(use, given_[index], slot, frame_);
    if (use.is(kOut | kHidden | kCount)) return use.is(kOut) ? load_default(use, slot, frame_) : void(slot = {}), true;
    PyObject* value = use.default_value;
    if (!value && !use.default_maker) {
      raise(PyExc_TypeError, "%U(): give '%U' too; only C++ knows its default, and a later argument was given",
            overload_.name, use.name);
    }
    if (!value) value = frame_.own(Ref(make_default(*use.default_maker)));
    Pass pass = std::exchange(frame_.pass, Pass::Implicit);
    bool loaded = load(use, value, slot, frame_);
    frame_.pass = pass;
    return loaded;
  }

  static PyObject* make_default(const Overload& maker) {
    StringResult text;
    Slot slot = slot_of(&text);
    maker.thunk(&slot);
    Giving giving;
    return result_to_python(maker, &slot, giving);
  }

  bool fill_counts() {
    for (std::size_t index = 0; index < passed_; ++index) {
      if (!params_[index].link) continue;
      std::size_t count_index = params_[index].link - 1, length = slots_[index].n;
      Slot& count = slots_[count_index];
      if (given_[count_index]) {
        if (count.i < 0 || count.u > length) return frame_.refuse("the count is more than the buffer holds");
        continue;
      }
      if (length > params_[count_index].type->highest) return frame_.refuse("the buffer is too long for its count");
      if (!slots_[index].p && !length && count.n) continue;
      if (count.n && count.u != length) return frame_.refuse("the buffers differ in length");
      count.u = length;
      count.n = slots_[index].p != nullptr;
    }
    return true;
  }

  void prepare_arguments() {
    bool has_recalled = false;
    for (std::size_t index = 0; index < passed_; ++index) {
      const Use& use = params_[index];
      if (!use.is(kRecalls | kMoved | kExpires) || !given_[index]) continue;
      Object* object = find_object(given_[index], use.type);
      if (!object || !object->value) continue;
      if (is_container(use.kind)) {
        Use whole = use;
        whole.flags = 0;
        invalidate_contents(whole, slot_of(object->value));
      } else {
        recall(object);
      }
      has_recalled = true;
    }
    // One argument may have been borrowed from another.
    for (std::size_t index = 0; has_recalled && index < passed_; ++index) {
      Object* object = given_[index] && params_[index].kind == Kind::Class ? find_object(given_[index]) : nullptr;
      if (object && object->fate == Fate::Expired) raise_unusable(object);
    }
  }

  void keep_arguments(Object* self) {
    if (kept_.empty()) return;
    // A C function that takes its object first keeps like a method.
    Object* keeper = self;
    bool has_first = !params_[0].is(kKeep) && params_[0].kind == Kind::Class && given_[0] && given_[0] != Py_None;
    if (!keeper && has_first) keeper = find_object(given_[0]);
    for (const Ref& kept : kept_) {
      if (kept == Py_None) continue;
      if (!keeper && has_first) {
        keep_in_foreign(given_[0], kept);
      } else {
        keep(keeper, kept, overload_.is(kField) && keeper ? &overload_ : nullptr);
      }
    }
  }

  void settle_arguments() {
    for (std::size_t index = 0; index < passed_; ++index) {
      const Use& use = params_[index];
      if (!given_[index] || given_[index] == Py_None) continue;
      if (use.is(kBuffer) || is_container(use.kind)) write_back(use, given_[index], slots_[index]);
      if (Object* output = use.is(kFilled) ? find_object(given_[index]) : nullptr) keep(output, given_[0]);
      if (!use.is(kMoved | kExpires)) continue;
      Object* object = find_object(given_[index], use.type);
      if (!object || !object->value) continue;
      if (use.is(kExpires)) {
        if (can_hand_over(object)) set_deleting(object, false);
        for (Object* view : wrappers_of(object->type, object->value)) expire(view);
      } else if (object->ownership == Ownership::Owned && !object->pins) {
        expire_lent(object);
        destroy_value(object, Fate::Moved);
      }
    }
  }

  Ref finish_construction(Object* target) {
    Slot made = slots_[-1];
    Type& type = *target->type;
    bool needs_own_deleter =
        overload_.is(kVirtual) && !type.is(kCustomDeleter) && (!type.is(kVirtualDestructor) || !type.destroy);
    adopt(target, made.p, needs_own_deleter ? type.destroy_subclass : nullptr);
    if (overload_.is(kVirtual)) {
      auto* overrider = reinterpret_cast<Overrider*>(made.n);
      overrider->bw_object = target;
      target->more().overrider = overrider;
      ++live_callbacks;
    }
    for (const Ref& kept : kept_) hold(target, kept);
    return share(Py_None);
  }

  Ref collect_results(Object* self) {
    Giving giving;
    giving.lender = self && self->value && !params_[0].is(kDetached) ? self : nullptr;
    if (!self && !params_.empty() && params_[0].is(kSelf)) lenders_.push_back(share(given_[0]));
    if (!lenders_.empty()) giving.sources = &lenders_;
    if (overload_.is(kNext) && !slots_[0].p) {
      PyErr_SetNone(PyExc_StopIteration);
      throw_python_error();
    }
    Giving of_outputs = giving;
    Ref result(result_to_python(overload_, slots_ - 1, giving));
    if (!overload_.has_outputs) return result;
    Ref results(PyList_New(0));
    if (overload_.result.kind != Kind::Void) checked(PyList_Append(results, result));
    of_outputs.mode = Mode::Move;
    for (std::size_t index = 0; index < passed_; ++index) {
      const Use& use = params_[index];
      if (!use.is(kOut | kInOut)) continue;
      of_outputs.bytes = use.is(kBytes);
      checked(PyList_Append(results, Ref(to_python(use, slots_[index], of_outputs))));
    }
    return PyList_GET_SIZE(results.get()) == 1 ? share(PyList_GET_ITEM(results.get(), 0))
                                               : Ref(PyList_AsTuple(results));
  }

  const Overload& overload_;
  const std::vector<Use>& params_;
  PyObject** given_;
  Slot* slots_;  // of the parameters; the result is just before
  Frame& frame_;
  std::size_t passed_ = 0;
  std::vector<Ref> kept_, lenders_;
};

}  // namespace

__attribute__((noinline)) PyObject* try_overload(const Overload& overload, Arguments arguments, Frame& frame,
                                                 Object* target) {
  std::size_t count = overload.params.size() + 1;
  auto* given = static_cast<PyObject**>(alloca(count * sizeof(PyObject*)));
  Attempt attempt(overload, given, static_cast<Slot*>(alloca(count * sizeof(Slot))), frame);
  if (!attempt.arrange(arguments)) return nullptr;
  frame.rehearsal = overload.transfers;
  bool loaded = attempt.load_all();
  if (loaded && frame.rehearsal) {
    attempt.forget();
    frame.rehearsal = false;
    loaded = attempt.load_all();
  }
  if (loaded) return attempt.call(target);
  attempt.forget();
  return nullptr;
}

}  // namespace bwrt
