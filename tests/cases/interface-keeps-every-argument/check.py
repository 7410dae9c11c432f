import sys

import case

index, key = case.make_index(), case.Text("key")
references = sys.getrefcount(key)
assert index.lookup(key) == 3 and sys.getrefcount(key) == references
blocks = sys.getallocatedblocks()
for _ in range(10_000):
    assert index.lookup("key") == 3
assert sys.getallocatedblocks() - blocks < 1000
