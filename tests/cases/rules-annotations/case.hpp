// The analogue of each JavaCPP annotation changes what the module does.
#pragma once
#include <string>
namespace demo {
enum Mode { Off, On };
struct Thing { int n = 1; int id = 2; int GetHTTPCode() const { return 200; } };
struct Secret { int n = 3; };
inline Thing thing;
inline int moved() { return 1; }
inline int renamed() { return 2; }
inline int mode() { return 1; }
inline int by_number(Mode mode) { return mode; }
inline int by_ref(Thing* thing) { return thing ? thing->n : -1; }
inline int by_val(int* n) { return ++*n; }
inline Thing& copied() { return thing; }
inline Thing& frozen() { return thing; }
inline void pointed(int& n) { n = 8; }
inline Secret* secret() { static Secret one; return &one; }
inline int reveal(Secret* secret) { return secret->n; }
inline std::string raw() { return "\xff"; }
inline int unwanted() { return 0; }
inline int fixed(int a, int b) { return a - b; }
template <class T> struct Box { Box() = default; template <class U> explicit Box(U u) : value(u) {} T value{}; };
template <class T> int size_of() { return sizeof(T); }
template <class... T> int arity(T...) { return sizeof...(T); }
}
