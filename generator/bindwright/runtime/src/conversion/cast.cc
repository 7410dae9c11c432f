#include "conversion/cast.h"

#include <cstring>
#include <memory>
#include <string>
#include <utility>

#include "conversion/cast_container.h"
#include "conversion/cast_object.h"
#include "conversion/entry_points.h"
#include "conversion/number_memory.h"
#include "conversion/wrapping.h"
#include "python/errors.h"
#include "python/reference.h"
#include "python/support.h"
#include "python/text.h"
#include "tables/enumerators.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/type.h"
#include "tables/walk.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

PyObject* text_to_python(const void* data, std::size_t size, bool bytes) {
  auto* chars = static_cast<const char*>(data);
  return bytes ? checked(PyBytes_FromStringAndSize(chars, size)) : decode({chars, size});
}

PyObject* other_text_to_python(const Type& type, void* value, bool bytes) {
  std::string spare;
  Slot text = type.run(Operation::Data, slot_of(value), slot_of(&spare));
  if (type.is(TypeFlag::Path)) return support("_values.path", "(N)", text_to_python(text.p, text.n, false)).release();
  if (!type.is(TypeFlag::Wide)) return text_to_python(text.p, text.n, bytes);
  std::size_t unit = type.parts[0].type->size;
  const char* chars = text.n ? static_cast<const char*>(text.p) : "";
  return checked(PyUnicode_Decode(chars, text.n * unit, unit == 2 ? "utf-16-le" : "utf-32-le", "surrogatepass"));
}

PyObject* wide_to_python(const Type& type, Slot slot) {
  Ref upper(type.is(TypeFlag::Signed) ? PyLong_FromLongLong(slot.n) : PyLong_FromUnsignedLongLong(slot.n));
  Ref shifted(PyNumber_Lshift(upper, Ref(PyLong_FromLong(64))));
  return checked(PyNumber_Or(shifted, Ref(PyLong_FromUnsignedLongLong(slot.u))));
}

// A tuple becomes a tuple. An optional or variant becomes what it holds, or None.
PyObject* parts_to_python(const Type& type, void* value, CastOptions options) {
  options.is_replaceable |= type.kind != TableKind::Tuple;
  Ref result = type.kind == TableKind::Tuple ? Ref(PyTuple_New(type.parts.size())) : share(Py_None);
  walk(type, value, [&](int part, Slot item) {
    CastOptions of_part = options;
    if (type.parts[part].is(UseFlag::Copied) && of_part.policy == CastPolicy::Move) of_part.policy = CastPolicy::Copy;
    of_part.read_only |= type.parts[part].is(UseFlag::Const);
    Ref converted(to_python(type.parts[part], item, of_part));
    if (type.kind == TableKind::Tuple) {
      PyTuple_SET_ITEM(result.get(), part, converted.release());
    } else {
      result = std::move(converted);
    }
  });
  return result.release();
}

PyObject* cast_by_caster(const Type& type, void* value, const CastOptions& options) {
  bool is_live = options.policy == CastPolicy::Borrow && options.lender && !options.read_only;
  Slot owner = slot_of(is_live ? options.lender->self() : nullptr);
  Slot result = type.run(Operation::Cast, slot_of(value), slot_of_number(options.may_move()), owner);
  return checked(static_cast<PyObject*>(result.p));
}

PyObject* function_to_python(Type& type, void* value, CastOptions options) {
  bool is_empty = !type.run(Operation::Size, slot_of(value)).i;
  if (is_empty) Py_RETURN_NONE;
  // One that was made from a Python callable gives that back.
  void* callable = type.can(Operation::Get) ? type.run(Operation::Get, slot_of(value)).p : nullptr;
  if (type.is(TypeFlag::FunctionPointer)) callable = callable_at(callable);
  if (callable) return Py_NewRef(static_cast<PyObject*>(callable));
  options.read_only = false;
  return wrap_owned(&type, type.run(Operation::Copy, slot_of(value)).p, options);
}

PyObject* span_to_python(Type& type, void* value, CastOptions options) {
  const Use& element = type.parts[0];
  if (options.bytes && element.type->size == 1 && is_number(element.kind)) {
    return text_to_python(type.run(Operation::Data, slot_of(value)).p, type.run(Operation::Size, slot_of(value)).i,
                          true);
  }
  bool is_of_const_pointer =
      options.lender && options.lender->read_only && (options.lender->type()->is(TypeFlag::Open));
  options.read_only = (element.is(UseFlag::Const) && !element.is(UseFlag::Ptr)) || is_of_const_pointer;
  return wrap_owned(&type, type.run(Operation::Copy, slot_of(value)).p, options);
}

// For what is passed by address and is not of a bound class. The caller deletes the original if it has to.
PyObject* convert(const Use& use, void* value, const CastOptions& options) {
  Type& type = *use.type;
  // The parts of a value that is taken are not on the heap by themselves.
  CastOptions of_parts = options;
  if (options.policy == CastPolicy::Take) of_parts.policy = CastPolicy::Move;
  switch (use.kind) {
    case TableKind::CString:
      return text_to_python(value, std::strlen(static_cast<char*>(value)), options.bytes);
    case TableKind::String: {
      auto* text = static_cast<std::string*>(value);
      return text_to_python(text->data(), text->size(), options.bytes);
    }
    case TableKind::Text:
      return other_text_to_python(type, value, options.bytes);
    case TableKind::Unique:
      return unique_to_python(type, value, options);
    case TableKind::Shared:
      return shared_to_python(type, value, options);
    case TableKind::Caster:
      return cast_by_caster(type, value, options);
    case TableKind::Function:
      return function_to_python(type, value, of_parts);
    case TableKind::Span:
      if (use.is(UseFlag::Copied)) return container_to_python(type, value, of_parts);
      return span_to_python(type, value, of_parts);
    case TableKind::Sequence:
    case TableKind::Mapping:
    case TableKind::Set:
      if (options.policy == CastPolicy::Borrow) return wrap_borrowed(&type, value, options);
      return container_to_python(type, value, of_parts);
    default:
      return parts_to_python(type, value, of_parts);
  }
}

// What frees the C++ value once it is converted, if that falls to us.
Deleter deleter_of_original(const Use& use, const CastOptions& options) {
  if (use.is(UseFlag::Owned) && use.deleter) return use.deleter;
  return options.policy == CastPolicy::Take ? use.type->destroy : nullptr;
}

}  // namespace

PyObject* to_python(const Use& use, Slot slot, const CastOptions& options) {
  switch (use.kind) {
    case TableKind::Complex:
      return checked(read_complex(*use.type, slot.p));
    case TableKind::Void:
    case TableKind::Nothing:
      Py_RETURN_NONE;
    case TableKind::Bool:
      return PyBool_FromLong(slot.i);
    case TableKind::Char: {
      char byte = static_cast<char>(slot.i);
      // Such a value is a flag or a small number, and as a plain `str` even zero would be true.
      if (use.type->size == 1 && slot.u < '\t' && !options.bytes)
        return support("_values.Code", "(N)", decode({&byte, 1})).release();
      return use.type->size == 1 ? text_to_python(&byte, 1, options.bytes) : checked(PyUnicode_FromOrdinal(slot.i));
    }
    case TableKind::Int:
      return checked(use.type->is(TypeFlag::Signed) ? PyLong_FromLongLong(slot.i)
                                                    : PyLong_FromUnsignedLongLong(slot.u));
    case TableKind::Wide:
      return wide_to_python(*use.type, slot);
    case TableKind::LongFloat:
    case TableKind::Float:
      return checked(PyFloat_FromDouble(slot.d));
    case TableKind::Enum:
      return enum_to_python(use.type, slot.i);
    case TableKind::StringView: {
      std::unique_ptr<void, Deleter> original(use.deleter ? slot.p : nullptr, use.deleter);
      return text_to_python(slot.p, slot.n, options.bytes);
    }
    default:
      break;
  }
  if (!slot.p) Py_RETURN_NONE;
  if (use.kind == TableKind::Class) return object_to_python(use, slot.p, options);
  Deleter deleter = deleter_of_original(use, options);
  std::unique_ptr<void, Deleter> original(deleter ? slot.p : nullptr, deleter);
  return convert(use, slot.p, options);
}

}  // namespace bwrt
