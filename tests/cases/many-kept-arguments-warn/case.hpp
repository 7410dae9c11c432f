// An object that keeps very many arguments, with nothing to show that it stores them, warns once.
#pragma once
#include <memory>
struct Item { int id = 7; };
struct Sink {
  virtual ~Sink() = default;
  virtual void show(Item* item) = 0;
};
inline std::unique_ptr<Sink> make_sink() {
  struct Quiet : Sink { void show(Item*) override {} };
  return std::make_unique<Quiet>();
}
