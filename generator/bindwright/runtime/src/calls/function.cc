#include "calls/function.h"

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

void add_supplement(Overload& overload, const Entry* row, Type* scope) {
  auto [supplement, slot] = read_supplement_row(row);
  Use& use = slot == 0 ? overload.result : overload.params[slot - 1];
  switch (supplement) {
    case Supplement::Deleter:
      use.deleter = row->deleter;
      if (use.contract) use.contract->deleter = row->deleter;
      break;
    case Supplement::Default:
      use.default_maker = new Overload(parse_function_row(row, scope));
      break;
  }
}

}  // namespace

void parse_overloads(Function* function) {
  auto overloads = std::make_unique<Overload[]>(function->rows_end - function->rows);
  std::size_t count = 0;
  for (const Entry* row = function->rows; row != function->rows_end; ++row) {
    if (is_supplement(row)) {
      add_supplement(overloads[count - 1], row, function->scope);
    } else {
      overloads[count++] = parse_function_row(row, function->scope);
    }
  }
  function->overloads = overloads.release();
  function->overloads_end = function->overloads + count;
}

}  // namespace bwrt
