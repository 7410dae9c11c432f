import case

assert (case.Mode.None_.value, case.Mode.True_.value, case.Mode.async_.value) == (0, 1, 2)
e = case.Edge()
assert e.from_ == 4 and e.lambda_ == 0.5 and e.is_(4) is True
assert e.print() == 1 and e.match() == 2
assert case.span(in_=10, from_=3) == 7
assert case.import_(1) == 2
