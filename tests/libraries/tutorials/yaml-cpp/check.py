import yml

config = yml.Load("a: {b: 3}\nprimes: [2, 3, 5]")
assert config["a"]["b"].as_[int]() == 3
assert [p.as_[int]() for p in config["primes"]] == [2, 3, 5]
assert [item.first.as_[str]() for item in config] == ["a", "primes"]
node = yml.Node()
node["name"] = "x"
node["seq"].push_back(1)
node["seq"].push_back(2)
assert yml.Dump(node) == "name: x\nseq:\n  - 1\n  - 2"
out = yml.Emitter()
out << yml.Flow << yml.BeginSeq << 1 << 65 << 300 << yml.EndSeq
assert out.c_str() == "[1, 65, 300]", out.c_str()
