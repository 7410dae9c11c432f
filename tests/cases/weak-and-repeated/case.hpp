#include <map>
#include <memory>
#include <set>
#include <string>
#include <vector>

struct Node {
  int id = 1;
  std::weak_ptr<Node> parent;
  std::vector<std::shared_ptr<Node>> children;
};
inline std::shared_ptr<Node> make_node() { return std::make_shared<Node>(); }

struct Index {
  std::multimap<std::string, Node> nodes;
  std::multiset<int> sizes{2, 1, 2};
  Node first;
};
inline std::multimap<int, std::string> again(const std::multimap<int, std::string>& given) { return given; }
inline void repeat(std::multiset<int>& numbers) { numbers.insert(*numbers.begin()); }
