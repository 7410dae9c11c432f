// Parses specs: `name(param: Type flag, ...) -> Type flag | flag`.
#include <cstdlib>

#include "convert.h"

namespace bwrt {
namespace {

constexpr std::string_view flag_words =
    "const ref ptr nonnull bytes textkeys out inout hidden optional keep lends consumed moved owned "
    "recalls expires buffer tag self count sized copied detached filled "
    "static virtual operator implicit nogil noexcept next field at "
    "private points handle trivial scoped signed stable fixed mutates vdtor exception imported "
    "deleter unnamed pointerapi threads path wide weak";

std::uint64_t flag_of(std::string_view word) {
  static const auto* flags = [] {
    auto* table = new std::unordered_map<std::string_view, std::uint64_t>;
    std::uint64_t flag = 1;
    for (std::string_view words = flag_words; !words.empty(); flag <<= 1) (*table)[cut(words, " ")] = flag;
    return table;
  }();
  auto found = flags->find(word);
  if (found == flags->end()) raise(PyExc_SystemError, "unknown word '%s' in a table", std::string(word).c_str());
  return found->second;
}

Use parse_use(std::string_view words, Type* scope) {
  Use use;
  std::string_view key = cut(words, " ");
  use.type = key == "Self" ? scope : find_type(key);
  use.kind = use.type->kind;
  while (!words.empty()) {
    std::string_view value = cut(words, " ");
    std::string_view word = cut(value, "=");
    if (word == "link") {
      use.link = std::atoi(value.data());
    } else if (word == "least") {
      use.least = std::atoll(value.data());
    } else if (word == "default") {
      Ref literal(parse_literal(value));
      bool is_enumerator = use.kind == Kind::Enum && PyLong_Check(literal.get());
      use.default_value =
          is_enumerator ? enum_to_python(use.type, PyLong_AsUnsignedLongLongMask(literal)) : literal.release();
      use.flags |= kOptional;
    } else {
      use.flags |= flag_of(word);
    }
  }
  return use;
}

bool transfers(const Use& use) {
  if (use.is(kConsumed | kMoved) || use.kind == Kind::Unique) return true;
  if (use.kind == Kind::Class || use.kind == Kind::Function || use.kind == Kind::Shared) return false;
  for (const Use& part : use.type->parts) {
    if (transfers(part)) return true;
  }
  return false;
}

bool is_plain(const Use& use) {
  if (use.flags & ~(kConst | kRef | kPtr | kNonNull | kSelf | kOptional | kBytes)) return false;
  if (use.link || (use.is(kOptional) && !use.default_value)) return false;
  if (use.is(kPtr) && use.kind == Kind::String) return false;
  return use.kind == Kind::Class || (use.kind >= Kind::Bool && use.kind <= Kind::String && use.kind != Kind::Char);
}

}  // namespace

std::string_view cut(std::string_view& text, std::string_view separator) {
  std::size_t at = text.find(separator);
  std::string_view head = text.substr(0, at);
  text = at == text.npos ? std::string_view() : text.substr(at + separator.size());
  return head;
}

std::uint64_t parse_flags(std::string_view words) {
  std::uint64_t flags = 0;
  while (!words.empty()) flags |= flag_of(cut(words, " "));
  return flags;
}

PyObject* parse_literal(std::string_view literal) {
  if (literal == "None") Py_RETURN_NONE;
  if (literal == "True") Py_RETURN_TRUE;
  if (literal == "False") Py_RETURN_FALSE;
  std::string text;
  if (literal[0] == '\'') {
    for (std::size_t at = 1; at + 1 < literal.size(); ++at) {
      if (literal[at] != '%') {
        text += literal[at];
        continue;
      }
      text += static_cast<char>(std::strtol(std::string(literal.substr(at + 1, 2)).c_str(), nullptr, 16));
      at += 2;
    }
    return decode(text);
  }
  text = literal;
  if (literal.find_first_of(".en") != literal.npos) return checked(PyFloat_FromString(Ref(decode(text))));
  return checked(PyLong_FromString(text.c_str(), nullptr, 10));
}

Overload parse_overload(std::string_view spec, Type* scope) {
  Overload overload;
  std::string_view head = cut(spec, " | ");
  overload.flags = parse_flags(spec);
  std::string_view name = cut(head, "(");
  overload.name = intern(name.substr(name.rfind(' ') + 1)).release();
  std::string_view params = cut(head, ")");
  overload.result = parse_use(head.empty() ? "void" : head.substr(4), scope);
  overload.plain = !overload.is(kNoGil | kStatic);
  int strings = 0;
  while (!params.empty()) {
    std::string_view words = cut(params, ", ");
    std::string_view param_name = cut(words, ": ");
    Use use = parse_use(words, scope);
    use.name = intern(param_name).release();
    if (param_name == "self") use.flags |= kSelf;
    if (!use.is(kOut | kHidden)) {
      ++overload.most;
      if (!use.is(kOptional)) overload.least = overload.most;
      overload.transfers |= transfers(use);
    }
    overload.has_outputs |= use.is(kOut | kInOut);
    overload.plain &= is_plain(use);
    strings += use.kind == Kind::String;
    overload.params.push_back(use);
  }
  overload.has_strings = strings;
  overload.given = overload.params.size();
  overload.plain &= overload.params.size() < kPlainSlots && strings <= kInlineStrings;
  return overload;
}

}  // namespace bwrt
