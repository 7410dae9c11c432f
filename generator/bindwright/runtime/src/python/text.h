// Small operations on text.
#pragma once

#include <cstring>
#include <string_view>

#include "python/api.h"
#include "python/errors.h"
#include "python/reference.h"

namespace bwrt {

// A new `str`. Bytes that are not UTF-8 become surrogates, which turn back into the same bytes.
inline PyObject* decode(std::string_view text) {
  return checked(PyUnicode_DecodeUTF8(text.data(), text.size(), "surrogateescape"));
}

inline Ref intern(std::string_view name) {
  PyObject* text = decode(name);
  PyUnicode_InternInPlace(&text);
  return Ref(text);
}

inline bool starts_with(const char* text, std::string_view word) {
  return !std::strncmp(text, word.data(), word.size());
}

// Removes the text up to the first separator, and that too, and returns it. With no separator, it takes everything.
inline std::string_view cut(std::string_view& text, std::string_view separator) {
  std::size_t at = text.find(separator);
  std::string_view head = text.substr(0, at);
  text = at == text.npos ? std::string_view() : text.substr(at + separator.size());
  return head;
}

}  // namespace bwrt
