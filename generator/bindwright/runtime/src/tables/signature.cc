#include <algorithm>
#include <cstdlib>

#include "python/api.h"
#include "python/reference.h"
#include "python/text.h"
#include "tables/contract.h"
#include "tables/enumerators.h"
#include "tables/kinds.h"
#include "tables/literals.h"
#include "tables/registry.h"
#include "tables/rows.h"
#include "tables/signature.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

PyObject* parse_default(const Use& use, std::string_view text) {
  Ref literal(parse_literal(text));
  bool is_enumerator = use.kind == TableKind::Enum && PyLong_Check(literal.get());
  return is_enumerator ? enum_to_python(use.type, PyLong_AsUnsignedLongLongMask(literal)) : literal.release();
}

Contract& contract_of(Use& use) {
  if (!use.contract) use.contract = new Contract;
  return *use.contract;
}

FieldNames parse_list(std::string_view text) {
  FieldNames words;
  while (!text.empty()) words.push_back(cut(text, "+"));
  return words;
}

Fact parse_fact(std::string_view literal) {
  std::string text = PyUnicode_AsUTF8(Ref(parse_literal(literal)));
  std::size_t slash = text.rfind('/');
  return {text.substr(0, slash), text.substr(slash + 1)};
}

void apply_setting(Use& use, Setting setting, std::string_view value) {
  switch (setting) {
    case Setting::Link:
      use.count_slot = std::atoi(value.data());
      break;
    case Setting::Least:
      use.min_length = std::atoll(value.data());
      break;
    case Setting::Arity:
      use.arity = std::atoi(value.data());
      break;
    case Setting::Default:
      use.default_value = parse_default(use, value);
      use.flags.add(UseFlag::Optional);
      break;
    case Setting::Keepers:
      for (std::string_view slot : parse_list(value)) contract_of(use).keepers.push_back(std::atoi(slot.data()));
      break;
    case Setting::Adopter:
      contract_of(use).adopter = std::atoi(value.data());
      break;
    case Setting::Fields:
      contract_of(use).fields = parse_list(value);
      break;
    case Setting::Shifts:
      contract_of(use).shifts = parse_list(value);
      break;
    case Setting::Inferred:
      contract_of(use).inferred = parse_fact(value);
      break;
    case Setting::Open:
      contract_of(use).open = parse_fact(value);
      break;
  }
}

Use parse_use(std::string_view words, Type* scope) {
  std::string_view key = cut(words, " ");
  Use use = use_of(key == kOwnKey ? scope : find_type(key));
  while (!words.empty()) {
    std::string_view value = cut(words, " ");
    std::string_view word = cut(value, "=");
    if (value.empty()) {
      use.flags.add(parse_word(kUseFlagWords, word));
    } else {
      apply_setting(use, parse_word(kSettingWords, word), value);
    }
  }
  if (use.contract || use.is(UseFlag::Moves | UseFlag::Deletable | UseFlag::Provisional)) {
    contract_of(use).flags = use.flags;
    use.contract->type = use.type;
  }
  return use;
}

std::vector<Use> parse_parameters(std::string_view list, Type* scope) {
  std::vector<Use> params;
  while (!list.empty()) {
    std::string_view words = cut(list, ", ");
    std::string_view name = cut(words, ": ");
    Use use = parse_use(words, scope);
    use.name = intern(name).release();
    if (name == "self") use.flags.add(UseFlag::Self);
    params.push_back(use);
  }
  return params;
}

bool takes_ownership(const Use& use) {
  if (use.is(UseFlag::Consumed | UseFlag::Moved) || use.kind == TableKind::Unique) return true;
  if (use.kind == TableKind::Class || use.kind == TableKind::Function || use.kind == TableKind::Shared) return false;
  return std::any_of(use.type->parts.begin(), use.type->parts.end(), takes_ownership);
}

// These need no work if the object has lent nothing, keeps nothing, and is not Python's provisionally.
constexpr UseFlags kFreeWhenIdle = UseFlag::Moves | UseFlag::Releases | UseFlag::MayTake;

// Whether the fast path knows how to pass it.
bool is_simple_parameter(const Use& use) {
  if (!use.flags.has_only(UseFlag::Const | UseFlag::Ref | UseFlag::Ptr | UseFlag::NonNull | UseFlag::Self |
                          UseFlag::Optional | UseFlag::Bytes | UseFlag::Detached | UseFlag::LendsPointees |
                          kFreeWhenIdle))
    return false;
  if (use.count_slot || (use.is(UseFlag::Optional) && !use.default_value)) return false;
  switch (use.kind) {
    case TableKind::Bool:
    case TableKind::Int:
    case TableKind::Float:
    case TableKind::Enum:
    case TableKind::CString:
    case TableKind::StringView:
    case TableKind::Class:
      return true;
    case TableKind::String:
      return !use.is(UseFlag::Ptr);
    default:
      return false;
  }
}

// Works out once what every call would otherwise have to ask of the parameters.
void summarise_parameters(Overload& overload) {
  int strings = 0;
  bool all_are_simple = !overload.result.is(UseFlag::Keep | UseFlag::Adopted), needs_idle_objects = false;
  for (const Use& use : overload.params) {
    if (use.is_passed()) {
      ++overload.max_arguments;
      if (!use.is(UseFlag::Optional)) overload.min_arguments = overload.max_arguments;
      overload.takes_ownership |= takes_ownership(use);
    }
    overload.has_outputs |= use.is_output();
    overload.has_counts |= use.count_slot != 0;
    overload.updates_arguments |=
        is_container(use.kind) || use.is(UseFlag::Buffer | UseFlag::Invalidates | UseFlag::Moved | UseFlag::Destroyed);
    overload.releases |= use.is(UseFlag::Releases | UseFlag::Unkeeps | UseFlag::IfStored | UseFlag::InFields);
    overload.changes_arguments |= use.is(UseFlag::Moves | UseFlag::MayTake | UseFlag::Adopted);
    needs_idle_objects |= use.is(kFreeWhenIdle);
    all_are_simple &= is_simple_parameter(use);
    if (use.kind == TableKind::String) ++strings;
  }
  overload.changes_arguments |= overload.result.is(UseFlag::Adopted);
  overload.has_strings = strings > 0;
  overload.count_or_offset = overload.params.size();
  bool fits_on_stack = overload.params.size() < kFastPathSlots && strings <= kFastPathStrings;
  overload.is_simple_when_idle = all_are_simple && fits_on_stack && !overload.is(CallFlag::NoGil | CallFlag::Static);
  overload.is_simple = overload.is_simple_when_idle && !needs_idle_objects;
}

bool returns_plain_borrow(const Overload& overload) {
  const Use& result = overload.result;
  bool has_lender = overload.has_self() && overload.params[0].kind == TableKind::Class &&
                    !overload.params[0].is(UseFlag::Detached | UseFlag::LendsPointees);
  bool is_pointer_field = overload.is(CallFlag::Field) && result.is(UseFlag::Ptr);
  return has_lender && !is_pointer_field && result.kind == TableKind::Class && result.is_indirect() &&
         result.flags.has_only(UseFlag::Ref | UseFlag::Ptr | UseFlag::Const) && !overload.is(CallFlag::Next) &&
         !result.type->can(Operation::Retain) && !result.type->can(Operation::Join);
}

}  // namespace

Overload parse_overload(std::string_view spec, Type* scope) {
  std::string_view rest = cut(spec, " | ");
  std::string_view head = cut(rest, "(");
  std::string_view parameters = cut(rest, ")");
  cut(rest, " -> ");
  Overload overload;
  overload.flags = parse_flags(kCallFlagWords, spec);
  overload.name = intern(head.substr(head.rfind(' ') + 1)).release();
  overload.result = parse_use(rest.empty() ? "void" : rest, scope);
  overload.params = parse_parameters(parameters, scope);
  summarise_parameters(overload);
  overload.returns_plain_borrow = returns_plain_borrow(overload);
  return overload;
}

std::vector<Use> parse_parts(std::string_view spec, Type* scope) {
  cut(spec, "(");
  return parse_parameters(cut(spec, ")"), scope);
}

}  // namespace bwrt
