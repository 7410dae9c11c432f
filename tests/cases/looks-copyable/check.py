import case

t = case.sapling()
t.grow(3)
assert t.total() == 5
g = case.Garden()
g.oldest().grow(4)
g.tree.grow(6)
assert g.tree.total() == 10
