// Reading the words of a row. docs/architecture.md gives the grammar.
#pragma once

#include <bindwright/table.h>

#include <string_view>

#include "python/text.h"
#include "tables/flags.h"
#include "vocabulary.h"

namespace bwrt {

[[noreturn]] void raise_unknown_word(std::string_view text);

// The member of an enum that `text` names. `words` is one of the lists in vocabulary.h.
template <class Enum, std::size_t Count>
Enum parse_word(const Word<Enum> (&words)[Count], std::string_view text) {
  for (const Word<Enum>& word : words) {
    if (word.text == text) return word.member;
  }
  raise_unknown_word(text);
}

// Flags are separated by spaces, and may come in any order.
template <class Flag, std::size_t Count>
FlagSet<Flag> parse_flags(const Word<Flag> (&words)[Count], std::string_view text) {
  FlagSet<Flag> flags;
  while (!text.empty()) flags.add(parse_word(words, cut(text, " ")));
  return flags;
}

// After a table's first row, each is an operation, a supplement or else a member.
inline bool is_operation(const Entry* row) { return row->spec[0] == '@'; }
inline bool is_supplement(const Entry* row) { return row->spec[0] == '+'; }

// `KIND Key(part: Use, ...) | flags`
struct TableRow {
  TableKind kind;
  std::string_view key;
  bool has_parts;
  TypeFlags flags;
};
TableRow read_table_row(const Entry* row);

// `@operation argument`
struct OperationRow {
  Operation operation;
  std::string_view argument;
};
OperationRow read_operation_row(const Entry* row);

// `+supplement slot argument`
struct SupplementRow {
  Supplement supplement;
  std::size_t slot;
  std::string_view argument;
};
SupplementRow read_supplement_row(const Entry* row);

// `verb name(...)` or `verb name=value`
struct MemberRow {
  Verb verb;
  std::string_view name;
  std::string_view value;  // empty for a function
};
MemberRow read_member_row(const Entry* row);

// Whether this is a member's row with that verb. Any row may be asked, the table's terminator included.
bool has_verb(const Entry* row, Verb verb);

// The row after all the overloads, and their supplements, of the member that starts at `first`.
const Entry* end_of_overloads(const Entry* first);

// The first of a table's rows for this operation that `is_wanted` accepts the argument of, or null.
template <class IsWanted>
const Entry* find_operation(const Entry* table, Operation operation, IsWanted is_wanted) {
  for (const Entry* row = table + 1; row->spec; ++row) {
    if (!is_operation(row)) continue;
    OperationRow found = read_operation_row(row);
    if (found.operation == operation && is_wanted(found.argument)) return row;
  }
  return nullptr;
}

// The key of a function's result, found without parsing the types of its parameters.
std::string_view result_key(const Entry* row);

}  // namespace bwrt
