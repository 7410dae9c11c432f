// The fast path: positional arguments of exactly the expected types. All else goes to overloads.cc.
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
  if (!object || !object->value) return Match::Unsure;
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
  slots[0].n = overload.most;
  overload.thunk(slots);
}

BW_INLINE PyObject* finish(const Overload& overload, Slot* slots, PyObject* const* args) {
  const Use& result = overload.result;
  if (result.kind == Kind::Void) Py_RETURN_NONE;
  if (result.kind == Kind::Int) {
    return result.type->is(kSigned) || slots[0].i >= 0 ? PyLong_FromLong(slots[0].i) : PyLong_FromUnsignedLong(slots[0].u);
  }
  if (result.kind == Kind::Float) return PyFloat_FromDouble(slots[0].d);
  if (result.kind == Kind::Bool) return Py_NewRef(slots[0].i ? Py_True : Py_False);
  Giving giving;
  if (overload.most && overload.params[0].is(kSelf) && overload.params[0].kind == Kind::Class) {
    giving.lender = sole_object(args[0]);
  }
  return result_to_python(overload, slots, giving);
}

PyObject* call_with_strings(const Overload& overload, Slot* slots, PyObject* const* args) {
  Strings strings(overload, slots);
  run(overload, slots);
  return finish(overload, slots, args);
}

}  // namespace

PyObject* call_function(PyObject* callable, PyObject* const* args, std::size_t flagged_count, PyObject* names) {
  auto* function = reinterpret_cast<Function*>(callable);
  std::size_t count = PyVectorcall_NARGS(flagged_count);
  try {
    Slot slots[kPlainSlots];
    // While Python code can be called back, a call needs the care of the general path.
    const Overload* overload = names || live_callbacks ? nullptr : choose(function, args, count, slots);
    if (!overload) return resolve_and_call(function, {args, count, names});
    StringResult text;
    slots[0].p = &text;
    if (overload->has_strings) return call_with_strings(*overload, slots, args);
    run(*overload, slots);
    return finish(*overload, slots, args);
  } catch (...) {
    translate_exception();
    return nullptr;
  }
}

PyObject* construct(Type* type, PyObject* const* args, std::size_t count, PyObject* names) {
  return guarded([&] {
    Function* constructors = type->constructors;
    Slot slots[kPlainSlots];
    const Overload* overload = !constructors || names || live_callbacks ? nullptr : choose(constructors, args, count, slots);
    if (!overload && type->is(kPointerApi) && !names && count <= 1) {
      if (PyObject* made = count ? construct_as_pointer(type, args[0]) : null_handle(type)) return made;
    }
    if (!constructors) raise(PyExc_TypeError, "%s has no constructor that Python can call", type->name());
    Object* object = new_wrapper(type);
    Ref python(object->self);
    if (overload && !overload->has_strings) {
      run(*overload, slots);
      adopt(object, slots[0].p);
    } else {
      Ref none(resolve_and_call(constructors, {args, count, names}, object));
    }
    return python.release();
  });
}

// `args` starts with the object, which may be of a Python subclass.
void initialise(Type* type, PyObject* const* args, std::size_t count, PyObject* names) {
  Object* object = count ? find_object(args[0], type) : nullptr;
  if (!object || object->type != type) raise(PyExc_TypeError, "%s.__init__ needs an object of that class", type->name());
  if (object->fate != Fate::Unborn) raise(PyExc_TypeError, "this %s is initialised already", type->name());
  bool is_subclass = Py_TYPE(args[0]) != type->python && type->subclass_constructors;
  Function* constructors = is_subclass ? type->subclass_constructors : type->constructors;
  if (!constructors) raise(PyExc_TypeError, "%s has no constructor that Python can call", type->name());
  Ref none(resolve_and_call(constructors, {args + 1, count - 1, names}, object));
}

}  // namespace bwrt
