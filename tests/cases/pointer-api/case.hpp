// JavaCPP's Pointer methods, when the preset turns them on.
#pragma once
#include <string>
namespace demo {
struct Plain { int a = 1; int b = 2; };
struct Text { static inline int alive = 0; Text() { ++alive; } ~Text() { --alive; } std::string s = "s"; Plain plain; int limit() const { return 77; } };
struct Reader { Reader(Text* text) : text(text) {} std::string read() { return text->s; } Text* text; };
}

// Its implicit assignment would free twice, so it gets no `put`.
struct SoleOwner {
  ~SoleOwner() { delete number; }
  int* number = nullptr;
};

struct Mark {
  int value = 7;
};
struct Marker {
  const Mark* mark = nullptr;
};
