// Three kinds of class, each with 16 bytes of state.
#pragma once
#include <memory>

struct Part {
  double x = 1;
};

struct Plain {
  Part& part() { return inner; }
  double y = 2;
  Part inner;
};

struct PolymorphicPart {
  virtual ~PolymorphicPart() {}
};

struct Polymorphic {
  virtual ~Polymorphic() {}
  PolymorphicPart& part() { return inner; }
  PolymorphicPart inner;
};

struct Shared {
  Part& part() { return inner; }
  double y = 2;
  Part inner;
};

inline std::shared_ptr<Shared> make_shared() { return std::make_shared<Shared>(); }
inline double share(std::shared_ptr<Shared> shared) { return shared->y; }
