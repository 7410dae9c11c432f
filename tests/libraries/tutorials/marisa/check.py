import ms

keys = ms.Keyset()
for key in ["a", "app", "apple"]:
    keys.push_back(key)
trie = ms.Trie()
trie.build(keys)
agent = ms.Agent()
agent.set_query("apple")
while trie.common_prefix_search(agent):
    print(agent.key().ptr()[: agent.key().length()], agent.key().id())
