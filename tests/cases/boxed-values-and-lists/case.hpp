#include <atomic>
#include <initializer_list>
#include <memory>
#include <string>
#include <vector>

inline std::unique_ptr<int> twice(std::unique_ptr<int> n) { return n ? std::make_unique<int>(*n * 2) : nullptr; }
inline std::shared_ptr<const std::string> same(std::shared_ptr<const std::string> text) { return text; }

struct Series {
  Series(std::initializer_list<double> first) : values(std::make_shared<std::vector<double>>(first)) {}
  std::shared_ptr<std::vector<double>> values;
  std::atomic<int> reads{1};
};

inline std::string join(std::initializer_list<std::string> words) {
  std::string all;
  for (const std::string& word : words) all += word;
  return all;
}
