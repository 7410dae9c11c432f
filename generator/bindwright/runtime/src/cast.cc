// C++ to Python: results, and the values that are converted.
#include "convert.h"

namespace bwrt {
namespace {

PyObject* text_to_python(const void* data, std::size_t size, bool bytes) {
  auto* chars = static_cast<const char*>(data);
  return bytes ? checked(PyBytes_FromStringAndSize(chars, size)) : decode({chars, size});
}

PyObject* other_text_to_python(const Type& type, void* value, bool bytes) {
  std::string spare;
  Slot text = type.run(opData, slot_of(value), slot_of(&spare));
  if (type.is(kPath)) return support("_values.path", "(N)", text_to_python(text.p, text.n, false)).release();
  if (!type.is(kWide)) return text_to_python(text.p, text.n, bytes);
  std::size_t unit = type.parts[0].type->size;
  const char* chars = text.n ? static_cast<const char*>(text.p) : "";
  return checked(PyUnicode_Decode(chars, text.n * unit, unit == 2 ? "utf-16-le" : "utf-32-le", "surrogatepass"));
}

PyObject* parts_to_python(const Type& type, void* value, Giving giving) {
  giving.fragile |= type.kind != Kind::Tuple;
  Ref result = type.kind == Kind::Tuple ? Ref(PyTuple_New(type.parts.size())) : share(Py_None);
  walk(type, value, [&](int part, Slot item) {
    Giving terms = giving;
    if (type.parts[part].is(kCopied) && terms.mode == Mode::Move) terms.mode = Mode::Copy;
    terms.read_only |= type.parts[part].is(kConst);
    Ref converted(to_python(type.parts[part], item, terms));
    if (type.kind == Kind::Tuple) {
      PyTuple_SET_ITEM(result.get(), part, converted.release());
    } else {
      result = std::move(converted);
    }
  });
  return result.release();
}

PyObject* by_caster(const Type& type, void* value, const Giving& giving) {
  bool is_live = giving.mode == Mode::Borrow && giving.lender && !giving.read_only;
  Slot owner = slot_of(is_live ? giving.lender->self : nullptr);
  return checked(
      static_cast<PyObject*>(type.run(opCast, slot_of(value), slot_of_number(giving.mode <= Mode::Move), owner).p));
}

// For values that are converted, not wrapped. The caller deletes the original if it has to.
PyObject* convert(const Use& use, void* value, const Giving& giving) {
  Type& type = *use.type;
  Giving inner = giving;
  if (inner.mode == Mode::Take) inner.mode = Mode::Move;
  switch (use.kind) {
    case Kind::String: {
      auto* text = static_cast<std::string*>(value);
      return text_to_python(text->data(), text->size(), giving.bytes);
    }
    case Kind::Text:
      return other_text_to_python(type, value, giving.bytes);
    case Kind::Unique:
      return unique_to_python(type, value, giving);
    case Kind::Shared:
      return shared_to_python(type, value, giving);
    case Kind::Caster:
      return by_caster(type, value, giving);
    case Kind::Function:
      if (!type.run(opSize, slot_of(value)).i) Py_RETURN_NONE;
      if (void* callable = type.can(opGet) ? type.run(opGet, slot_of(value)).p : nullptr)
        return Py_NewRef(static_cast<PyObject*>(callable));
      inner.read_only = false;
      return wrap_owned(&type, type.run(opCopy, slot_of(value)).p, inner);
    case Kind::Span:
      if (giving.bytes && type.parts[0].type->size == 1 && is_number(type.parts[0].kind)) {
        return text_to_python(type.run(opData, slot_of(value)).p, type.run(opSize, slot_of(value)).i, true);
      }
      inner.read_only = type.parts[0].is(kConst) && !type.parts[0].is(kPtr);
      return wrap_owned(&type, type.run(opCopy, slot_of(value)).p, inner);
    case Kind::Sequence:
    case Kind::Mapping:
    case Kind::Set:
      return giving.mode == Mode::Borrow ? wrap_borrowed(&type, value, giving)
                                         : container_to_python(type, value, inner);
    default:
      return parts_to_python(type, value, inner);
  }
}

void add_pair(Ref& mapping, PyObject* key, PyObject* value) {
  if (PyDict_CheckExact(mapping.get())) {
    if (PyDict_SetItem(mapping, key, value) == 0) return;
    if (!PyErr_ExceptionMatches(PyExc_TypeError)) throw_python_error();
    PyErr_Clear();
    mapping = support("_values.Pairs", "(O)", mapping.get());
  }
  Ref none(PyObject_CallMethod(mapping, "_add", "(OO)", key, value));
}

PyObject* numbers_to_list(const Type& type, void* value) {
  const Use& element = type.parts[0];
  Py_ssize_t count = type.run(opSize, slot_of(value)).i;
  auto* memory = static_cast<const char*>(type.run(opData, slot_of(value)).p);
  Ref list(PyList_New(count));
  bool is_double = element.kind == Kind::Float && element.type->size == 8;
  for (Py_ssize_t index = 0; index < count; ++index, memory += element.type->size) {
    PyObject* item = is_double ? checked(PyFloat_FromDouble(*reinterpret_cast<const double*>(memory)))
                               : to_python(element, read_number(*element.type, memory), {});
    PyList_SET_ITEM(list.get(), index, item);
  }
  return list.release();
}

}  // namespace

void visit(Slot* slots, int part) {
  slots[2].i = part;
  auto* walker = static_cast<Walker*>(slots[3].p);
  walker->visit(walker, slots);
}

PyObject* container_to_python(const Type& type, void* value, const Giving& giving) {
  if (is_number(type.parts[0].kind) && type.can(opData)) return numbers_to_list(type, value);
  Ref result(type.kind == Kind::Mapping ? PyDict_New() : PyList_New(0));
  // Keys are const in C++, and have to be hashable in Python.
  Giving of_key = giving;
  of_key.mode = Mode::Copy;
  of_key.bytes &= !giving.text_keys;
  Ref key;
  walk(type, value, [&](int part, Slot item) {
    bool is_key = type.kind >= Kind::Mapping && part == 0;
    Ref converted(to_python(type.parts[part], item, is_key ? of_key : giving));
    if (is_key && PyList_CheckExact(converted.get())) converted = Ref(PyList_AsTuple(converted));
    if (type.kind != Kind::Mapping) {
      checked(PyList_Append(result, converted));
    } else if (is_key) {
      key = std::move(converted);
    } else {
      add_pair(result, key, converted);
    }
  });
  return (type.kind == Kind::Set && giving.mode != Mode::Borrow ? support("_values.as_set", "(O)", result.get())
                                                                : std::move(result))
      .release();
}

PyObject* enum_to_python(Type* type, long long value) {
  bool is_small = static_cast<unsigned long long>(value) < type->first_enumerators.size();
  if (is_small && type->first_enumerators[value]) return Py_NewRef(type->first_enumerators[value]);
  auto* python = reinterpret_cast<PyObject*>(python_type(type));
  auto known = type->enumerators->find(value);
  if (known != type->enumerators->end()) return Py_NewRef(known->second);
  Ref number(type->is(kSigned) ? PyLong_FromLongLong(value) : PyLong_FromUnsignedLongLong(value));
  Ref member(PyObject_CallOneArg(python, number));
  if (value >= 0 && value < 256) {
    if (!is_small) type->first_enumerators.resize(value + 1);
    type->first_enumerators[value] = Py_NewRef(member);
  } else if (type->enumerators->size() < 4096) {
    type->enumerators->emplace(value, Py_NewRef(member));
  }
  return member.release();
}

PyObject* to_python(const Use& use, Slot slot, const Giving& giving) {
  switch (use.kind) {
    case Kind::Void:
    case Kind::Nothing:
      Py_RETURN_NONE;
    case Kind::Bool:
      return PyBool_FromLong(slot.i);
    case Kind::Char: {
      char byte = static_cast<char>(slot.i);
      return use.type->size == 1 ? text_to_python(&byte, 1, giving.bytes) : checked(PyUnicode_FromOrdinal(slot.i));
    }
    case Kind::Int:
      return checked(use.type->is(kSigned) ? PyLong_FromLongLong(slot.i) : PyLong_FromUnsignedLongLong(slot.u));
    case Kind::Float:
      return checked(PyFloat_FromDouble(slot.d));
    case Kind::Enum:
      return enum_to_python(use.type, slot.i);
    case Kind::StringView:
      return text_to_python(slot.p, slot.n, giving.bytes);
    default:
      break;
  }
  if (!slot.p) Py_RETURN_NONE;
  if (use.kind == Kind::Class) return object_to_python(use, slot.p, giving);
  Deleter deleter = use.is(kOwned) && use.deleter ? use.deleter
                    : giving.mode == Mode::Take   ? use.type->destroy
                                                  : nullptr;
  std::unique_ptr<void, Deleter> original(deleter ? slot.p : nullptr, deleter);
  if (use.kind == Kind::CString) return text_to_python(slot.p, std::strlen(static_cast<char*>(slot.p)), giving.bytes);
  return convert(use, slot.p, giving);
}

PyObject* result_to_python(const Overload& overload, Slot* slots, Giving& giving) {
  const Use& use = overload.result;
  giving.bytes = use.is(kBytes);
  giving.text_keys = use.is(kTextKeys);
  if (use.kind == Kind::String && !use.is(kRef | kPtr)) {
    auto destroy = [](std::string* text) { std::destroy_at(text); };
    std::unique_ptr<std::string, decltype(destroy)> text(static_cast<std::string*>(slots[0].p), destroy);
    return giving.bytes ? to_python(use, slots[0], giving) : decode(*text);
  }
  if (use.is(kOptional) && !slots[0].n) {
    // The thunk found that this result is not Python's to delete.
    Use borrowed = use;
    borrowed.flags &= ~kOwned;
    return to_python(borrowed, slots[0], giving);
  }
  giving.mode = use.is(kOwned) || !use.is(kRef | kPtr) ? Mode::Take : use.is(kCopied) ? Mode::Copy : Mode::Borrow;
  giving.read_only = use.is(kConst) || (overload.is(kField) && giving.lender && giving.lender->read_only);
  if (overload.is(kNext) && giving.lender) {
    // An iterator that hands out its own member changes it at the next step.
    auto offset = static_cast<char*>(slots[0].p) - static_cast<char*>(giving.lender->value);
    if (giving.mode == Mode::Borrow && offset >= 0 && static_cast<std::size_t>(offset) < giving.lender->type->size) {
      giving.mode = Mode::Copy;
    }
    if (giving.lender->owner) giving.lender = giving.lender->owner;
  }
  if (use.is(kDetached)) giving.lender = nullptr, giving.sources = nullptr;
  return to_python(use, slots[0], giving);
}

}  // namespace bwrt
