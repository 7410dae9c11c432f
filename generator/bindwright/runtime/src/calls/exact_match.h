// The fast path's choice of overload. It loads only arguments of exactly the expected types, which need no temporary.
#pragma once

#include <bindwright/table.h>

#include <cfloat>
#include <cstring>

#include "calls/arguments.h"
#include "calls/function.h"
#include "conversion/load_number.h"
#include "conversion/load_object.h"
#include "objects/activity.h"
#include "objects/instances.h"
#include "objects/object.h"
#include "python/api.h"
#include "python/integers.h"
#include "tables/overload.h"
#include "tables/type.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {

// Yes and No both agree with what load() would say in the exact pass. With Unsure, the general path has to decide.
enum class Match { Yes, No, Unsure };

BW_INLINE Match yes_or_unsure(bool is_yes) { return is_yes ? Match::Yes : Match::Unsure; }

BW_INLINE bool is_builtin_value(PyObject* python) {
  PyTypeObject* type = Py_TYPE(python);
  return type == &PyLong_Type || type == &PyFloat_Type || type == &PyUnicode_Type || type == &PyBool_Type;
}

BW_INLINE Match match_object(const Use& use, PyObject* python, Slot& slot) {
  Type* type = use.type;
  if (BW_LIKELY(Py_TYPE(python) == type->python)) {
    const Object* object = as_instance(python)->first_object;
    slot.p = object->value;
    if (!BW_LIKELY(slot.p)) return Match::Unsure;
    return BW_LIKELY(!object->read_only) || !needs_writable(use) ? Match::Yes : Match::No;
  }
  if (Py_TYPE(Py_TYPE(python)) != metaclass) return is_builtin_value(python) ? Match::No : Match::Unsure;
  Object* object = sole_object(python);
  if (!object || !object->value) return Match::Unsure;
  // An override has to be told when Python calls the method that it overrides.
  if (object->overrider() && use.is(UseFlag::Self)) return Match::Unsure;
  if (object->read_only && needs_writable(use)) return Match::No;
  slot.p = upcast(object->type(), object->value, type);
  return slot.p ? Match::Yes : Match::No;
}

// The characters of an ASCII `str` are its UTF-8 too, and follow its header.
BW_INLINE Match match_text(const Use& use, PyObject* python, Slot& slot) {
  if (!PyUnicode_IS_COMPACT_ASCII(python)) return Match::Unsure;
  slot.p = reinterpret_cast<PyASCIIObject*>(python) + 1;
  slot.n = PyUnicode_GET_LENGTH(python);
  return yes_or_unsure(use.kind != TableKind::CString || std::strlen(static_cast<char*>(slot.p)) == slot.n);
}

// `use` is a parameter of a simple overload, so what is none of the other kinds is a string.
BW_INLINE Match match_argument(const Use& use, PyObject* python, Slot& slot) {
  if (use.kind == TableKind::Class) return match_object(use, python, slot);
  PyTypeObject* given = Py_TYPE(python);
  if (use.kind == TableKind::Int) {
    if (given == &PyLong_Type) return yes_or_unsure(load_small_int(*use.type, python, slot));
  } else if (use.kind == TableKind::Float) {
    if (given == &PyFloat_Type) {
      slot.d = PyFloat_AS_DOUBLE(python);
      return yes_or_unsure(use.type->size == sizeof(double) || __builtin_fabs(slot.d) <= FLT_MAX);
    }
  } else if (use.kind == TableKind::Bool) {
    if (given == &PyBool_Type) {
      slot.i = python == Py_True;
      return Match::Yes;
    }
  } else if (use.kind == TableKind::Enum) {
    if (given == use.type->python && !use.type->is(TypeFlag::Scoped) && small_int(python, slot.i)) return Match::Yes;
  } else if (given == &PyUnicode_Type) {
    return match_text(use, python, slot);
  }
  return is_builtin_value(python) || Py_TYPE(given) == metaclass ? Match::No : Match::Unsure;
}

// `given` has the first `count` arguments in the order of the parameters. The others take their defaults.
BW_INLINE Match match_arguments(const Overload& overload, PyObject* const* given, std::size_t count, Slot* slots) {
  const Use* params = overload.params.data();
  for (std::size_t index = 0; index < count; ++index) {
    Match found = match_argument(params[index], given[index], slots[index + 1]);
    if (found != Match::Yes) return found;
  }
  for (std::size_t index = count; index < overload.max_arguments; ++index) {
    if (match_argument(params[index], params[index].default_value, slots[index + 1]) != Match::Yes) {
      return Match::Unsure;
    }
  }
  return Match::Yes;
}

// Whether the arguments, which match, need none of the lifetime work that the overload's contract may call for.
bool are_idle(const Overload& overload, PyObject* const* given, std::size_t count);

// The room that the fast path needs, which the caller has on its stack.
struct FastCall {
  Slot slots[kFastPathSlots];
  PyObject* arranged[kFastPathSlots];  // the arguments in the order of the parameters, if any was given by name
};

const Overload* choose_with_keywords(const Function* function, const Arguments& arguments, FastCall& call);

// The overload that the arguments match exactly, with its slots loaded. Null if there is none, or it is hard to tell.
BW_INLINE const Overload* choose_exactly(const Function* function, const Arguments& arguments, FastCall& call) {
  if (!BW_LIKELY(!arguments.names)) return choose_with_keywords(function, arguments, call);
  for (const Overload& overload : *function) {
    if (!overload.accepts_count(arguments.count)) continue;
    if (!overload.is_simple_when_idle || may_deadlock(overload)) return nullptr;
    Match found = match_arguments(overload, arguments.values, arguments.count, call.slots);
    if (found == Match::No) continue;
    bool is_fast = found == Match::Yes && (overload.is_simple || are_idle(overload, arguments.values, arguments.count));
    return is_fast ? &overload : nullptr;
  }
  return nullptr;
}

}  // namespace bwrt
