// Offsets, republished members, template bases, and the most derived bound type.
#pragma once
#include <memory>
namespace demo {
struct Padding { long pad = 1; };
struct Plain { int n = 5; };
struct Virtualised : Plain { virtual ~Virtualised() = default; };
template <class T> struct Counted { int count() const { return 3; } };
struct Both : Padding, Plain, Counted<Both> {};
class Hiding : Plain { public: using Plain::n; };
struct Shape { virtual ~Shape() = default; static inline int made = 0; };
struct Round : Padding, Shape { int radius = 2; };
inline std::unique_ptr<Shape> hidden() { struct Local : Round {}; return std::make_unique<Local>(); }
inline Shape* known() { static Round round; return &round; }
inline int read(const Plain& plain) { return plain.n; }
inline int made() { return Shape::made; }
}
