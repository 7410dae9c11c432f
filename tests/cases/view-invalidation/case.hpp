// An element stays right, or raises, whatever Python does to its container.
#pragma once
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>
namespace demo {
struct Part { std::string name = std::string(40, 'p'); std::vector<int> sizes{1}; };
struct Machine {
  std::vector<Part> parts{1};
  std::map<int, Part> spares{{1, {}}};
  std::optional<Part> extra = Part{};
  std::unique_ptr<Part> main = std::make_unique<Part>();
  std::vector<double> loads{1, 2};
  Part& first() { return parts[0]; }
};
struct Site { Part part; std::vector<Part> all{1}; };
struct Plant { Site site; };
inline void empty(std::vector<Part>& parts) { parts = {}; parts.shrink_to_fit(); }
}
