import case

assert case.half(0) == 0 and case.half(3) is None
assert case.or_default() == -1 and case.or_default(None) == -1 and case.or_default(0) == 0
o = case.Options()
assert o.title is None
o.title = "t"
assert o.title == "t"
assert case.sample(True) == "s" and case.sample(False) == 5
assert case.slot(None) == 0 and case.slot(1) == 1 and case.slot("x") == 3
assert case.slot(True) == 2
