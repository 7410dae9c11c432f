#include "tables/rows.h"

#include <cstdlib>
#include <cstring>
#include <string>

#include "python/api.h"
#include "python/errors.h"

namespace bwrt {
namespace {

std::string_view verb_and_name(const Entry* row) { return {row->spec, std::strcspn(row->spec, "(=")}; }

}  // namespace

void raise_unknown_word(std::string_view text) {
  raise(PyExc_SystemError, "unknown word '%s' in a table", std::string(text).c_str());
}

TableRow read_table_row(const Entry* row) {
  std::string_view flags = row->spec;
  std::string_view rest = cut(flags, " | ");
  TableKind kind = parse_word(kTableKindWords, cut(rest, " "));
  std::string_view key = cut(rest, "(");
  return {kind, key, !rest.empty(), parse_flags(kTypeFlagWords, flags)};
}

OperationRow read_operation_row(const Entry* row) {
  std::string_view rest = row->spec + 1;
  Operation operation = parse_word(kOperationWords, cut(rest, " "));
  return {operation, rest};
}

SupplementRow read_supplement_row(const Entry* row) {
  std::string_view rest = row->spec + 1;
  Supplement supplement = parse_word(kSupplementWords, cut(rest, " "));
  std::size_t slot = std::strtoul(cut(rest, " ").data(), nullptr, 10);
  return {supplement, slot, rest};
}

MemberRow read_member_row(const Entry* row) {
  std::string_view head = verb_and_name(row);
  const char* after = row->spec + head.size();
  Verb verb = parse_word(kVerbWords, cut(head, " "));
  return {verb, head, *after == '=' ? after + 1 : ""};
}

bool has_verb(const Entry* row, Verb verb) {
  return row->spec && !is_operation(row) && !is_supplement(row) && read_member_row(row).verb == verb;
}

const Entry* end_of_overloads(const Entry* first) {
  std::string_view head = verb_and_name(first);
  const Entry* end = first + 1;
  while (end->spec && (is_supplement(end) || verb_and_name(end) == head)) ++end;
  return end;
}

std::string_view result_key(const Entry* row) {
  std::string_view rest = row->spec;
  cut(rest, " -> ");
  return cut(rest, " ");
}

}  // namespace bwrt
