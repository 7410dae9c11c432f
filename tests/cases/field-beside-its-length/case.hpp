#pragma once
#include <cstddef>

struct Samples {
  const float* values;
  int num_values;
};

inline Samples three() {
  static const float all[] = {1, 2, 3};
  return {all, 3};
}

struct Text {
  const char* data;
  std::size_t size;
};

inline char last(const Text& text) { return text.data[text.size - 1]; }
