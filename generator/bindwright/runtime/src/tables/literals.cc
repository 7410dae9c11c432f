#include "tables/literals.h"

#include <cstdlib>
#include <string>

#include "python/errors.h"
#include "python/reference.h"
#include "python/text.h"

namespace bwrt {
namespace {

std::string percent_decode(std::string_view encoded) {
  std::string text;
  for (std::size_t at = 0; at < encoded.size(); ++at) {
    if (encoded[at] == '%') {
      std::string hex_digits(encoded.substr(at + 1, 2));
      text += static_cast<char>(std::strtol(hex_digits.c_str(), nullptr, 16));
      at += 2;
    } else {
      text += encoded[at];
    }
  }
  return text;
}

}  // namespace

PyObject* parse_literal(std::string_view literal) {
  if (literal == "None") Py_RETURN_NONE;
  if (literal == "True") Py_RETURN_TRUE;
  if (literal == "False") Py_RETURN_FALSE;
  if (literal[0] == '\'') return decode(percent_decode(literal.substr(1, literal.size() - 2)));
  // A float has a point or an exponent, or else is `inf` or `nan`.
  bool is_float = literal.find_first_of(".en") != literal.npos;
  if (is_float) return checked(PyFloat_FromString(Ref(decode(literal))));
  return checked(PyLong_FromString(std::string(literal).c_str(), nullptr, 10));
}

}  // namespace bwrt
