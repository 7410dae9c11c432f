#include "calls/function.h"

#include <algorithm>
#include <memory>

#include "calls/fields.h"
#include "tables/rows.h"
#include "tables/signature.h"
#include "tables/use.h"
#include "vocabulary.h"

namespace bwrt {
namespace {

Overload parse_function_row(const Entry* row, Type* scope) {
  Overload overload = parse_overload(row->spec, scope);
  overload.makes_overrider = has_verb(row, Verb::InitSubclass);
  if (overload.is(CallFlag::ByOffset)) {
    overload.thunk = field_thunk(overload);
    overload.count_or_offset = row->offset;
  } else {
    overload.thunk = row->thunk;
  }
  return overload;
}

std::string_view instance_in(const Entry* row) {
  if (!is_supplement(row)) return {};
  SupplementRow found = read_supplement_row(row);
  return found.supplement == Supplement::Instance ? found.argument : std::string_view();
}

void make_unreachable(Overload& overload) {
  overload.min_arguments = overload.max_arguments + 1;
  overload.is_simple = overload.is_simple_when_idle = false;
}

void add_supplement(Overload& overload, const Entry* row, Type* scope) {
  auto [supplement, slot, argument] = read_supplement_row(row);
  Use& use = slot == 0 ? overload.result : overload.params[slot - 1];
  switch (supplement) {
    case Supplement::Deleter:
      use.deleter = row->deleter;
      if (use.contract) use.contract->deleter = row->deleter;
      break;
    case Supplement::Entry:
      use.entry = row->thunk;
      break;
    case Supplement::Instance:
      break;
    case Supplement::Default:
      use.default_maker = new Overload(parse_function_row(row, scope));
      break;
  }
}

}  // namespace

bool has_instances(const Function* function) {
  return std::any_of(function->rows, function->rows_end, [](const Entry& row) { return !instance_in(&row).empty(); });
}

void parse_overloads(Function* function) {
  auto overloads = std::make_unique<Overload[]>(function->rows_end - function->rows);
  std::size_t count = 0;
  int position = 0;
  for (const Entry* row = function->rows; row != function->rows_end; ++position) {
    const Entry* first = row++;
    bool is_wanted = !function->instance;
    for (; row != function->rows_end && is_supplement(row); ++row) {
      is_wanted |= function->instance && instance_in(row) == function->instance;
    }
    if (!is_wanted) continue;
    Overload& overload = overloads[count++] = parse_function_row(first, function->scope);
    overload.position = position;
    while (++first != row) add_supplement(overload, first, function->scope);
    if (overload.is(CallFlag::Chosen) && !function->instance) make_unreachable(overload);
  }
  function->overloads = overloads.release();
  function->overloads_end = function->overloads + count;
}

}  // namespace bwrt
