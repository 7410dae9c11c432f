// A Python callable over the consecutive rows that share a name. It lives as long as the process.
#pragma once

#include <bindwright/table.h>

#include "python/api.h"
#include "tables/overload.h"
#include "tables/type.h"

namespace bwrt {

struct Function {
  PyObject head;
  vectorcallfunc vectorcall;
  Overload* overloads;  // in the order that they are tried; null until they are first needed
  Overload* overloads_end;
  const Entry* rows;
  const Entry* rows_end;
  Type* scope;  // the class or namespace whose table has the rows
  PyObject* name;

  const char* instance;  // if a subscript chose it: the template arguments, as its rows spell them
  PyObject* chosen;      // what each subscript has chosen so far, or null
  Overload* begin() const { return overloads; }
  Overload* end() const { return overloads_end; }
  std::size_t overload_count() const { return overloads_end - overloads; }
};

inline Function* as_function(PyObject* python) { return reinterpret_cast<Function*>(python); }

// Whether a subscript can choose among its overloads.
bool has_instances(const Function* function);

// Fills in `overloads` from the rows.
void parse_overloads(Function* function);

inline void ensure_parsed(Function* function) {
  if (!BW_LIKELY(function->overloads)) parse_overloads(function);
}

}  // namespace bwrt
