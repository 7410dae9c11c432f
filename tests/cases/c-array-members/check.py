import case

f = case.Frame()
assert f.trace() == 5.0
assert len(f.slots) == 3 and list(f.slots) == [1, 2, 3]
f.slots[1] = 20
assert f.sum() == 24
