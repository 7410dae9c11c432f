// An exception keeps its cause and its members, and waits where it cannot be thrown.
#pragma once
#include <exception>
#include <functional>
#include <stdexcept>
namespace demo {
struct LoadError : std::runtime_error { using runtime_error::runtime_error; };
inline void standard() { try { throw std::out_of_range("row 9"); } catch (...) { std::throw_with_nested(std::runtime_error("cannot load")); } }
inline void own() { try { throw std::invalid_argument("bad digit"); } catch (...) { std::throw_with_nested(LoadError("cannot parse")); } }
inline void around(std::function<void()> f) { try { f(); } catch (...) { std::throw_with_nested(LoadError("in a hook")); } }
struct Coded : std::runtime_error { int code; Coded(int code) : std::runtime_error("bad"), code(code) {} };
inline void fail() { throw Coded(3); }
struct Hook { virtual ~Hook() = default; virtual int fire() = 0; };
inline int run(Hook& hook) noexcept { return hook.fire(); }
}
