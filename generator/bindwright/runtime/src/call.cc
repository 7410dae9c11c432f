// The fast path: arguments of exactly the expected types. All else goes to overloads.cc.
#include <cfloat>

#include "call.h"

namespace bwrt {
namespace {

enum class Match { Yes, No, Unsure };

BW_INLINE bool is_builtin_value(PyObject* python) {
  PyTypeObject* type = Py_TYPE(python);
  return type == &PyLong_Type || type == &PyFloat_Type || type == &PyUnicode_Type || type == &PyBool_Type;
}

BW_INLINE Match match_object(const Use& use, PyObject* python, Slot& slot) {
  Type* type = use.type;
  if (!BW_LIKELY(Py_TYPE(python) == type->python) && Py_TYPE(Py_TYPE(python)) != metaclass) {
    return is_builtin_value(python) ? Match::No : Match::Unsure;
  }
  Object* object = sole_object(python);
  // An override has to be told when Python calls the method that it overrides.
  if (!object || !object->value || (object->extra && object->extra->overrider && use.is(kSelf))) return Match::Unsure;
  if (object->read_only && !use.is(kConst) && use.is(kRef | kPtr | kSelf)) return Match::No;
  slot.p = upcast(object->type, object->value, type);
  return slot.p ? Match::Yes : Match::No;
}

// No and Yes both agree with what load() would say in the exact pass.
BW_INLINE Match match(const Use& use, PyObject* python, Slot& slot) {
  if (use.kind == Kind::Class) return match_object(use, python, slot);
  PyTypeObject* given = Py_TYPE(python);
  if (use.kind == Kind::Int) {
    if (given == &PyLong_Type) return small_int(python, slot.i) && fits(*use.type, slot.i) ? Match::Yes : Match::Unsure;
  } else if (use.kind == Kind::Float) {
    if (given == &PyFloat_Type) {
      slot.d = PyFloat_AS_DOUBLE(python);
      return use.type->size == 8 || __builtin_fabs(slot.d) <= FLT_MAX ? Match::Yes : Match::Unsure;
    }
  } else if (use.kind == Kind::Bool) {
    if (given == &PyBool_Type) return slot.i = python == Py_True, Match::Yes;
  } else if (use.kind == Kind::Enum) {
    if (given == use.type->python && !use.type->is(kScoped) && small_int(python, slot.i)) return Match::Yes;
  } else if (given == &PyUnicode_Type) {
    if (!PyUnicode_IS_COMPACT_ASCII(python)) return Match::Unsure;
    slot.p = reinterpret_cast<PyASCIIObject*>(python) + 1;
    slot.n = PyUnicode_GET_LENGTH(python);
    return use.kind != Kind::CString || std::strlen(static_cast<char*>(slot.p)) == slot.n ? Match::Yes : Match::Unsure;
  }
  return is_builtin_value(python) || Py_TYPE(given) == metaclass ? Match::No : Match::Unsure;
}

// Finds the overload that the arguments match exactly, if that is easy to tell.
BW_INLINE const Overload* choose(const Function* function, PyObject* const* args, std::size_t count, Slot* slots) {
  for (const Overload* overload = function->overloads; overload != function->overloads_end; ++overload) {
    if (count > static_cast<std::size_t>(overload->most) || count < static_cast<std::size_t>(overload->least)) continue;
    if (!overload->plain) return nullptr;
    const Use* use = overload->params.data();
    Match found = Match::Yes;
    std::size_t index = 0;
    for (; index < count && found == Match::Yes; ++index) found = match(use[index], args[index], slots[index + 1]);
    if (found == Match::No) continue;
    for (; index < static_cast<std::size_t>(overload->most) && found == Match::Yes; ++index) {
      found = match(use[index], use[index].default_value, slots[index + 1]);
    }
    return found == Match::Yes ? overload : nullptr;
  }
  return nullptr;
}

// Puts the arguments in the order of the parameters. Names are compared by identity, as nearly all are interned.
Match arrange(const Overload& overload, Arguments arguments, PyObject** arranged) {
  std::size_t keywords = PyTuple_GET_SIZE(arguments.names), most = overload.most;
  if (arguments.count + keywords > most) return Match::No;
  if (!overload.plain) return Match::Unsure;
  std::size_t used = 0;
  bool is_whole = true;
  for (std::size_t index = 0; index < most; ++index) {
    const Use& use = overload.params[index];
    PyObject* value = index < arguments.count ? arguments.values[index] : nullptr;
    for (std::size_t at = 0; !value && at < keywords; ++at) {
      PyObject* name = PyTuple_GET_ITEM(arguments.names, at);
      if (name == use.name) value = arguments.values[arguments.count + at], ++used;
      if (!PyUnicode_CHECK_INTERNED(name)) return Match::Unsure;
    }
    is_whole &= (arranged[index] = value ? value : use.default_value) != nullptr;
  }
  return is_whole && used == keywords ? Match::Yes : Match::No;
}

const Overload* choose_with_keywords(const Function* function, Arguments arguments, PyObject** arranged, Slot* slots) {
  for (const Overload* overload = function->overloads; overload != function->overloads_end; ++overload) {
    Match found = arrange(*overload, arguments, arranged);
    for (int index = 0; index < overload->most && found == Match::Yes; ++index) {
      found = match(overload->params[index], arranged[index], slots[index + 1]);
    }
    if (found != Match::No) return found == Match::Yes ? overload : nullptr;
  }
  return nullptr;
}

BW_INLINE const Overload* choose_any(const Function* function, Arguments given, PyObject** arranged, Slot* slots) {
  if (may_deadlock()) return nullptr;
  return BW_LIKELY(!given.names) ? choose(function, given.values, given.count, slots)
                                 : choose_with_keywords(function, given, arranged, slots);
}

class Strings {
 public:
  Strings(const Overload& overload, Slot* slots) {
    for (const Use& use : overload.params) {
      ++slots;
      if (use.kind != Kind::String) continue;
      slots->p = new (&storage_[count_]) std::string(static_cast<const char*>(slots->p), slots->n);
      ++count_;
    }
  }
  ~Strings() {
    while (count_) std::destroy_at(reinterpret_cast<std::string*>(&storage_[--count_]));
  }

 private:
  StringResult storage_[kInlineStrings];
  int count_ = 0;
};

BW_INLINE void run(const Overload& overload, Slot* slots) {
  slots[0].n = overload.given;
  overload.thunk(slots);
}

__attribute__((noinline)) void run_with_strings(const Overload& overload, Slot* slots) {
  Strings strings(overload, slots);
  run(overload, slots);
}

__attribute__((noinline)) PyObject* other_result(const Overload& overload, Slot* slots, PyObject* const* args) {
  Giving giving;
  if (overload.most && overload.params[0].is(kSelf) && overload.params[0].kind == Kind::Class) {
    giving.lender = sole_object(args[0]);
  }
  const Use& result = overload.result;
  bool is_borrowed = result.kind == Kind::Class && result.is(kRef | kPtr) && !(result.flags & ~(kRef | kPtr | kConst));
  if (!is_borrowed || !slots[0].p || overload.is(kNext | kField) || result.type->can(opRetain)) {
    return result_to_python(overload, slots, giving);
  }
  giving.read_only = result.is(kConst);
  return wrap_borrowed(result.type, slots[0].p, giving);
}

BW_INLINE PyObject* result_of(const Overload& overload, Slot* slots, PyObject* const* args) {
  const Use& result = overload.result;
  if (result.kind == Kind::Int) {
    return slots[0].i >= 0 || result.type->is(kSigned) ? PyLong_FromLong(slots[0].i)
                                                       : PyLong_FromUnsignedLong(slots[0].u);
  }
  if (result.kind == Kind::Void) Py_RETURN_NONE;
  if (result.kind == Kind::Float) return PyFloat_FromDouble(slots[0].d);
  if (result.kind == Kind::Bool) return Py_NewRef(slots[0].i ? Py_True : Py_False);
  if (result.kind == Kind::Enum) return enum_to_python(result.type, slots[0].i);
  return other_result(overload, slots, args);
}

__attribute__((cold, noinline)) PyObject* unless_error_waits(PyObject* result) {
  Ref held(result);
  raise_waiting_error();
  return held.release();
}

BW_INLINE PyObject* call_matched(const Overload& overload, Slot* slots, PyObject* const* args) {
  StringResult text;
  slots[0].p = &text;
  run(overload, slots);
  if (overload.is(kNext) && !slots[1].p) return PyErr_SetNone(PyExc_StopIteration), nullptr;
  PyObject* result = result_of(overload, slots, args);
  return BW_LIKELY(!errors_are_waiting) ? result : unless_error_waits(result);
}

__attribute__((noinline)) PyObject* call_with_strings(const Overload& overload, Slot* slots, PyObject* const* args) {
  Strings strings(overload, slots);
  return call_matched(overload, slots, args);
}

// For a function whose first overload takes exactly `Count` arguments, and no std::string.
template <std::size_t Count>
PyObject* call_first(PyObject* callable, PyObject* const* args, std::size_t count, PyObject* names) {
  const Overload& overload = *reinterpret_cast<Function*>(callable)->overloads;
  Slot slots[Count + 2];
  bool matches = PyVectorcall_NARGS(count) == Count && !names && !may_deadlock();
#pragma GCC unroll 4
  for (std::size_t index = 0; index != Count; ++index) {
    matches = matches && match(overload.params[index], args[index], slots[index + 1]) == Match::Yes;
  }
  if (!BW_LIKELY(matches)) return call_function(callable, args, count, names);
  return guarded([&]() __attribute__((always_inline)) { return call_matched(overload, slots, args); });
}

}  // namespace

vectorcallfunc fastest_call(const Function& function) {
  static const vectorcallfunc by_count[] = {call_first<0>, call_first<1>, call_first<2>, call_first<3>};
  const Overload& first = *function.overloads;
  bool has_rivals = function.overloads_end - function.overloads > 2;
  return first.plain && !first.has_strings && !has_rivals && first.most < 4 ? by_count[first.most] : call_function;
}

PyObject* call_function(PyObject* callable, PyObject* const* args, std::size_t flagged_count, PyObject* names) {
  auto* function = reinterpret_cast<Function*>(callable);
  std::size_t count = PyVectorcall_NARGS(flagged_count);
  return guarded([&]() __attribute__((always_inline)) {
    Slot slots[kPlainSlots];
    PyObject* arranged[kPlainSlots];
    const Overload* overload = choose_any(function, {args, count, names}, arranged, slots);
    if (!overload) return resolve_and_call(function, {args, count, names});
    if (names) args = arranged;
    return overload->has_strings ? call_with_strings(*overload, slots, args) : call_matched(*overload, slots, args);
  });
}

PyObject* construct(Type* type, PyObject* const* args, std::size_t count, PyObject* names) {
  return guarded([&] {
    Function* constructors = type->constructors;
    Slot slots[kPlainSlots];
    PyObject* arranged[kPlainSlots];
    const Overload* overload = constructors ? choose_any(constructors, {args, count, names}, arranged, slots) : nullptr;
    if (!overload && type->is(kPointerApi) && !names && count <= 1) {
      if (PyObject* made = count ? construct_as_pointer(type, args[0]) : null_handle(type)) return made;
    }
    if (!constructors) raise(PyExc_TypeError, "%s has no constructor that Python can call", type->name());
    Object* object = new_wrapper(type);
    Ref python(object->self);
    if (overload) {
      overload->has_strings ? run_with_strings(*overload, slots) : run(*overload, slots);
      adopt(object, slots[0].p);
      if (errors_are_waiting) raise_waiting_error();
    } else {
      Ref none(resolve_and_call(constructors, {args, count, names}, object));
    }
    return python.release();
  });
}

// `args` starts with the object, which may be of a Python subclass.
void initialise(Type* type, PyObject* const* args, std::size_t count, PyObject* names) {
  Object* object = count ? find_object(args[0], type) : nullptr;
  if (!object || object->type != type)
    raise(PyExc_TypeError, "%s.__init__ needs an object of that class", type->name());
  if (object->fate != Fate::Unborn) raise(PyExc_TypeError, "this %s is initialised already", type->name());
  bool is_subclass = Py_TYPE(args[0]) != type->python && type->subclass_constructors;
  Function* constructors = is_subclass ? type->subclass_constructors : type->constructors;
  if (!constructors) raise(PyExc_TypeError, "%s has no constructor that Python can call", type->name());
  Ref none(resolve_and_call(constructors, {args + 1, count - 1, names}, object));
}

}  // namespace bwrt
