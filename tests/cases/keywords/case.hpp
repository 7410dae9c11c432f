#include <string>

struct Label {
  Label(const std::string& text, int size = 10, bool bold = false) : text(text), size(size), bold(bold) {}
  Label& grow(int by = 1, int times = 1) { return size += by * times, *this; }
  std::string text;
  int size;
  bool bold;
};
inline int area(int side) { return side * side; }
inline int area(int width, int height) { return width * height; }
inline double area(double radius) { return 3 * radius * radius; }
inline int spread(int static_part, int virtual_part = 2) { return static_part - virtual_part; }
