// Pure, protected and noexcept virtuals, super(), and exceptions on the way back.
#pragma once
#include <memory>
#include <string>
namespace demo {
struct Event { int n = 0; };
class Handler {
 public:
  virtual ~Handler() = default;
  virtual int depth(int n) { return n ? 1 + depth(n - 1) : 0; }
  virtual void fill(Event& event, int& count) {}
  virtual int quiet() noexcept { return 1; }
  std::string run() { return label() + std::to_string(step()); }
 protected:
  Handler() = default;
  virtual std::string label() const { return "base"; }
 private:
  virtual int step() = 0;
};
inline int depth(Handler& handler) { return handler.depth(2); }
inline int fill(Handler& handler) { Event event; int count = 1; handler.fill(event, count); return event.n + count; }
inline int quiet(Handler& handler) { return handler.quiet(); }
struct Owner { std::unique_ptr<Handler> held; std::string run() { return held->run(); } std::unique_ptr<Handler> take() { return std::move(held); } };
}
