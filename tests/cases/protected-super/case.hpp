#include <string>

class Widget {
 public:
  virtual ~Widget() = default;
  std::string draw() const { return paint("<") + paint(1); }
  virtual int id() { return 1; }

 protected:
  virtual std::string paint(const std::string& text) const { return text + "widget"; }
  virtual std::string paint(int times) const { return std::string(times, '>'); }
};

class Dial : public Widget {
 protected:
  int id() override { return 2; }
};
