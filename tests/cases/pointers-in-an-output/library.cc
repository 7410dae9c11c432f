#include "case.hpp"

void unseen_order(const Graph& graph, std::vector<const Node*>* order) {
  for (const Node& node : graph.nodes) order->push_back(&node);
}

void unseen_leaves(Graph* graph, std::set<Node*>* found) {
  for (Node& node : graph->nodes) found->insert(&node);
}
