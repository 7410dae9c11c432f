// C++ to Python.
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
  if (type.is(kPath)) return support("path", "(N)", text_to_python(text.p, text.n, false)).release();
  if (!type.is(kWide)) return text_to_python(text.p, text.n, bytes);
  std::size_t unit = type.parts[0].type->size;
  const char* chars = text.n ? static_cast<const char*>(text.p) : "";
  return checked(PyUnicode_Decode(chars, text.n * unit, unit == 2 ? "utf-16-le" : "utf-32-le", "surrogatepass"));
}

// The most derived class that is bound, of those that the object at `value` is.
Type* most_derived(Type* type, void*& value) {
  if (!type->can(opDynamic)) return type;
  Slot found = type->run(opDynamic, slot_of(value));
  auto* cpp = reinterpret_cast<const std::type_info*>(found.n);
  if (cpp == type->cpp) return type;
  if (Type* exact = find_type(*cpp)) {
    if (!is_subtype(exact, type)) return type;
    value = found.p;
    return exact;
  }
  for (auto [derived, downcast] : type->derived) {
    if (void* as_derived = downcast(value)) return most_derived(derived, value = as_derived);
  }
  return type;
}

void attach(Object* object, const Giving& giving, bool is_view) {
  Object* lender = giving.lender;
  if (lender && is_view) {
    lend(lender, object);
  } else if (lender && lender->type == object->type) {
    std::vector<Ref> inherited;
    collect_kept(lender, inherited);
    for (const Ref& kept : inherited) hold(object, kept);
  } else if (lender) {
    hold(object, lender->self);
  }
  if (!giving.sources) return;
  for (const Ref& source : *giving.sources) {
    Object* candidate = is_view && !object->owner ? find_object(source) : nullptr;
    candidate && candidate->value ? lend(candidate, object) : hold(object, source);
  }
}

Object* new_view(Type* type, const Giving& giving) {
  Object* object = new_wrapper(type);
  object->gives_bytes = giving.bytes;
  object->gives_text_keys = giving.text_keys;
  return object;
}

PyObject* adopt_pointer(const Use& use, void* value, const Giving& giving) {
  Object* found[4];
  for (std::size_t index = std::min<std::size_t>(wrappers_at(value, found, 4), 4); index--;) {
    Object* object = found[index];
    if (object->ownership != Ownership::GivenAway) continue;
    // A Python subclass's object comes home, with the reference that C++ held.
    object->ownership = Ownership::Owned;
    set_deleting(object, true);
    return object->self;
  }
  void* derived_value = value;
  Type* derived = most_derived(use.type, derived_value);
  Deleter deleter = use.deleter ? use.deleter : use.type->destroy;
  Giving owned = giving;
  owned.read_only = use.is(kConst);
  bool deletes_itself = derived == use.type || (!use.deleter && derived->destroy && !use.type->is(kCustomDeleter));
  if (deletes_itself || !deleter) return wrap_owned(derived, derived_value, owned, use.deleter);
  Object* object = new_wrapper(derived);
  Ref python(object->self);
  hold_owned(object, derived_value, value, deleter);
  object->read_only = owned.read_only;
  if (derived->is(kPoints)) attach(object, giving, false);
  return python.release();
}

PyObject* object_to_python(const Use& use, void* value, const Giving& giving) {
  Type* type = use.type;
  if (use.is(kPtr)) {
    if (use.is(kOwned)) return adopt_pointer(use, value, giving);
    if (type->can(opRetain)) {
      type->run(opRetain, slot_of(value));
      return adopt_pointer(use, value, giving);
    }
    Giving borrowed = giving;
    borrowed.read_only = use.is(kConst);
    return wrap_borrowed(type, value, borrowed);
  }
  if (giving.mode == Mode::Borrow) return wrap_borrowed(type, value, giving);
  if (giving.mode != Mode::Take) {
    bool moves = giving.mode == Mode::Move && type->can(opMove);
    if (!moves && !type->can(opCopy)) return wrap_borrowed(type, value, giving);
    value = type->run(moves ? opMove : opCopy, slot_of(value)).p;
  }
  Giving owned = giving;
  owned.read_only = false;
  return wrap_owned(type, value, owned);
}

PyObject* unique_to_python(Type& type, void* value, const Giving& giving) {
  Use pointee = type.parts[0];
  pointee.flags |= kPtr;
  void* target = type.run(opGet, slot_of(value)).p;
  if (!target) Py_RETURN_NONE;
  if (giving.mode >= Mode::Copy) {
    Giving borrowed = giving;
    borrowed.fragile = true;
    return object_to_python(pointee, target, borrowed);
  }
  if (!type.is(kCustomDeleter)) {
    type.run(opRelease, slot_of(value));
    return adopt_pointer(pointee, target, giving);
  }
  void* smart_pointer = type.run(opMove, slot_of(value)).p;
  Object* object = new_wrapper(most_derived(pointee.type, target));
  Ref python(object->self);
  hold_owned(object, target, smart_pointer, type.destroy);
  object->more().smart_pointer = smart_pointer;
  object->extra->smart_pointer_type = &type;
  object->read_only = pointee.is(kConst);
  if (object->type->is(kPoints)) attach(object, giving, false);
  return python.release();
}

PyObject* shared_to_python(const Type& type, void* value, const Giving& giving) {
  std::shared_ptr<void> owner;
  void* target = type.run(opShare, slot_of(value), slot_of(&owner)).p;
  if (!target) Py_RETURN_NONE;
  bool read_only = type.parts[0].is(kConst);
  Type* pointee = most_derived(type.parts[0].type, target);
  for (Object* object : wrappers_of(pointee, target)) {
    bool owns = object->ownership != Ownership::Borrowed && is_subtype(object->type, pointee);
    if (owns && (object->read_only == read_only || object->overrider())) return Py_NewRef(object->self);
  }
  Object* object = new_wrapper(pointee);
  Ref python(object->self);
  hold_shared(object, target, owner);
  object->read_only = read_only;
  // A new object may point at the arguments it was made from. One that C++ shares is C++'s to look after.
  if (pointee->is(kPoints) && giving.mode == Mode::Take && owner.use_count() == 3) attach(object, giving, false);
  return python.release();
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
      checked(PyDict_SetItem(result, key, converted));
    }
  });
  return (type.kind == Kind::Set && giving.mode != Mode::Borrow ? support("as_set", "(O)", result.get())
                                                                : std::move(result))
      .release();
}

PyObject* wrap_borrowed(Type* type, void* value, const Giving& giving) {
  type = most_derived(type, value);
  Giving from_owner;
  const Giving* terms = &giving;
  Object* found[8];
  for (std::size_t index = std::min<std::size_t>(wrappers_at(value, found, 8), 8); index--;) {
    Object* object = found[index];
    if (!Py_REFCNT(object->self) || !(object->type == type || (type->python && is_subtype(object->type, type))))
      continue;
    bool is_same_view = object->read_only == giving.read_only && object->gives_bytes == giving.bytes;
    if (object->ownership != Ownership::Borrowed) {
      if (is_same_view || object->overrider()) return Py_NewRef(object->self);
      from_owner.lender = object;
      terms = &from_owner;
    } else if (is_same_view && giving.lender && root_of(object) == root_of(giving.lender)) {
      return Py_NewRef(object->self);
    }
  }
  Object* object = new_view(type, giving);
  Ref python(object->self);
  hold_borrowed(object, value);
  object->read_only = giving.read_only;
  object->fragile = giving.fragile;
  attach(object, *terms, true);
  if (giving.lent && terms == &giving) giving.lent->push_back(share(python));
  return python.release();
}

PyObject* wrap_owned(Type* type, void* value, const Giving& giving, Deleter deleter) {
  Object* object = new_view(type, giving);
  Ref python(object->self);
  adopt(object, value, deleter);
  object->read_only = giving.read_only;
  if (type->is(kPoints) && (giving.lender || giving.sources)) attach(object, giving, type->is(kHandle));
  return python.release();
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

PyObject* copy_of(Object* object) {
  if (!object->type->can(opCopy) || object->overrider()) {
    raise(PyExc_TypeError, "%s cannot be copied", Py_TYPE(object->self)->tp_name);
  }
  Giving giving;
  giving.lender = object->type->is(kHandle) && !object->keeps_any() ? object->owner : nullptr;
  std::vector<Ref> sources;
  if (!giving.lender) collect_kept(object, sources);
  Ref copy(wrap_owned(object->type, object->type->run(opCopy, slot_of(usable(object))).p, giving));
  for (const Ref& source : sources) hold(sole_object(copy), source);
  return copy.release();
}

PyObject* copy_if_borrowed(PyObject*, PyObject* python) {
  return guarded([&] {
    Object* object = find_object(python);
    bool is_copied = object && object->ownership == Ownership::Borrowed && object->type->can(opCopy);
    return is_copied ? copy_of(object) : Py_NewRef(python);
  });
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

}  // namespace bwrt
