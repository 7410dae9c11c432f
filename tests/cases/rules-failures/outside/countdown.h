// A header that is not in scope.
#pragma once
namespace outside {
struct Countdown {
  struct Iterator {
    int operator*() const { return left; }
    void operator++() { --left; }
    bool operator!=(Iterator other) const { return left != other.left; }
    int left;
  };
  Iterator begin() const { return {from}; }
  Iterator end() const { return {0}; }
  int from;
};
}
