import case

r = case.Ranked()
assert list(r.names) == list("abcdefgh"), list(r.names)
assert list(r.falling) == [3, 2, 1]
r.stateful = {1, 2}
assert r.stateful_first() == 2
r.pointed = {5, 6, 7}
assert len(r.pointed) == 3 and r.pointed_first() == 7
