// Each kind of string takes str or bytes, and a NUL is never cut off silently.
#pragma once
#include <cstring>
#include <filesystem>
#include <string>
#include <string_view>
namespace demo {
inline int c_length(const char* text) { return text ? std::strlen(text) : -1; }
inline const char* nothing() { return nullptr; }
inline std::string_view middle(std::string_view text) { return text.substr(1, 2); }
inline std::string first(const char* text, std::size_t length) { return {text, length}; }
inline int font(const char* name, int size) { return size; }
inline const std::string& same(const std::string& text) { return text; }
inline std::wstring twice(std::wstring text) { return text + text; }
inline std::filesystem::path below(const std::filesystem::path& folder) { return folder / "x"; }
struct Tag { char text[4] = "ab"; };
}
