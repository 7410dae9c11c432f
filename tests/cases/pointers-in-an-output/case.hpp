// A container that a function fills with pointers into an argument has to keep that argument alive.
#pragma once
#include <set>
#include <vector>

struct Node { int id = 7; };
struct Graph {
  static inline int alive = 0;
  Graph() { ++alive; }
  Graph(const Graph&) = delete;
  ~Graph() { --alive; }
  std::vector<Node> nodes{2};
};

void unseen_order(const Graph& graph, std::vector<const Node*>* order);
void unseen_leaves(Graph* graph, std::set<Node*>* found);
inline void seen_order(Graph& graph, std::vector<Node*>* order) {
  for (Node& node : graph.nodes) order->push_back(&node);
}
