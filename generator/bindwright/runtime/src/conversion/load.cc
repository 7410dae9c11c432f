#include "conversion/load.h"

#include <string>

#include "conversion/load_buffer.h"
#include "conversion/load_callable.h"
#include "conversion/load_compound.h"
#include "conversion/load_container.h"
#include "conversion/load_number.h"
#include "conversion/load_object.h"
#include "conversion/load_stand_in.h"
#include "conversion/load_text.h"
#include "python/errors.h"
#include "tables/kinds.h"
#include "tables/slots.h"
#include "tables/type.h"

namespace bwrt {
namespace {

bool load_by_caster(const Type& type, PyObject* python, Slot& slot, Frame& frame) {
  if (!type.can(Operation::Load)) return false;
  bool may_convert = frame.pass != Pass::Exact;
  Slot slots[] = {{}, slot_of(python), slot_of_number(may_convert)};
  type.thunk(Operation::Load)(slots);
  slot.p = slots[0].p;
  if (!slot.p) return false;
  // The thunk leaves in slot 1 whatever owns the value.
  frame.own(slots[1].p, type.unload);
  return true;
}

}  // namespace

bool load(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  if (use.is(UseFlag::Buffer)) return load_buffer(use, python, slot, frame);
  if (use.kind == TableKind::Class)
    return load_object(use, python, slot, frame) || load_stand_in(use, python, slot, frame);
  if (python == Py_None && use.is(UseFlag::Ptr) && !travels_in_slot(use.kind)) return load_null(use, slot);
  switch (use.kind) {
    case TableKind::Nothing:
      return python == Py_None;
    case TableKind::Bool:
      return load_bool(python, slot, frame);
    case TableKind::Char:
      return load_char(*use.type, python, slot, frame);
    case TableKind::Int:
      return load_int(*use.type, python, slot, frame);
    case TableKind::Float:
      return load_float(*use.type, python, slot, frame);
    case TableKind::Wide:
      return load_wide(*use.type, python, slot, frame);
    case TableKind::LongFloat:
      return load_long_float(*use.type, python, slot, frame);
    case TableKind::Slice:
      return load_slice(python, slot, frame);
    case TableKind::Enum:
      return load_enum(*use.type, python, slot, frame);
    case TableKind::CString:
      return load_c_string(use, python, slot, frame);
    case TableKind::StringView:
      return load_string_view(python, slot, frame);
    case TableKind::String:
      return load_string(python, slot, frame);
    case TableKind::Text:
      return load_other_text(*use.type, python, slot, frame);
    case TableKind::Unique:
      return load_unique(use, python, slot, frame);
    case TableKind::Shared:
      return load_shared(use, python, slot, frame);
    case TableKind::Function:
      if (use.type->is(TypeFlag::FunctionPointer)) return load_function_pointer(use, python, slot, frame);
      return load_function(use, python, slot, frame);
    case TableKind::Callable:
      return load_callable(use, python, slot, frame);
    case TableKind::Caster:
      return load_by_caster(*use.type, python, slot, frame);
    case TableKind::Optional:
      return load_optional(use, python, slot, frame);
    case TableKind::Variant:
      return load_variant(*use.type, python, slot, frame);
    case TableKind::Tuple:
      return load_tuple(*use.type, python, slot, frame);
    default:
      return load_container(use, python, slot, frame);
  }
}

void load_or_raise(const Use& use, PyObject* python, Slot& slot, Frame& frame) {
  for (Pass pass : kPasses) {
    frame.pass = pass;
    if (load(use, python, slot, frame)) return;
  }
  const char* reason = frame.refusal.reason;
  raise(PyExc_TypeError, "C++ needs %s here, and this %s will not do%s%s", std::string(use.type->key).c_str(),
        Py_TYPE(python)->tp_name, reason ? ": " : "", reason ? reason : "");
}

void load_default(const Use& use, Slot& slot, Frame& frame) {
  slot = {};
  if (use.is(UseFlag::Buffer)) {
    slot.p = new_cell(use, frame);
    slot.n = 1;
    return;
  }
  if (travels_in_slot(use.kind) || (use.kind == TableKind::Class && use.is(UseFlag::Ptr))) return;
  if (use.kind == TableKind::String) {
    slot.p = frame.new_string("", 0);
  } else {
    slot.p = frame.own(use.type->run(Operation::New).p, use.type->destroy);
  }
}

bool error_as_mismatch() {
  if (!PyErr_ExceptionMatches(PyExc_Exception)) throw_python_error();
  PyErr_Clear();
  return false;
}

}  // namespace bwrt
