#include <marisa.h>

#include <iostream>

int main() {
  marisa::Keyset keys;
  for (const char* key : {"a", "app", "apple"}) keys.push_back(key);
  marisa::Trie trie;
  trie.build(keys);
  marisa::Agent agent;
  agent.set_query("apple");
  while (trie.common_prefix_search(agent)) {
    std::cout << std::string(agent.key().ptr(), agent.key().length()) << " " << agent.key().id() << "\n";
  }
}
