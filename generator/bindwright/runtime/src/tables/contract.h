// What a Use's flags have no room for. vocabulary.py's `Setting` says what each list means.
#pragma once

#include <bindwright/table.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "tables/flags.h"

namespace bwrt {

struct Type;

using FieldNames = std::vector<std::string_view>;

inline bool share_a_name(const FieldNames& some, const FieldNames& others) {
  return std::find_first_of(some.begin(), some.end(), others.begin(), others.end()) != some.end();
}

// Where a rule would say it. Both are empty if there is no such fact.
struct Fact {
  std::string function, key;
};

// Contracts are never freed, so a wrapper can remember the one that it came by.
struct Contract {
  UseFlags flags;  // these three repeat the Use's
  Type* type = nullptr;
  Deleter deleter = nullptr;

  std::vector<int> keepers;
  int adopter = 0;
  FieldNames fields, shifts;
  Fact inferred, open;

  // What the calls so far have shown.
  bool has_warned = false;
  bool has_been_watched = false;
  bool frees_elements = false;
};

}  // namespace bwrt
