import case

assert case.vertical().which() == 1
assert case.skew().which() == 7
assert (case.back().by(), case.forth().by()) == (-1, 1) and type(case.back()).__name__ != type(case.forth()).__name__
assert (case.commas().mark(), case.angles().mark(), case.quotes().mark()) == (",", ">", "'")
assert case.all().mask() == 2**64 - 1
assert (case.one().bytes(), case.long_one().bytes(), case.short_one().bytes()) == (4, 8, 2)
assert case.slot().arity() == 2
assert list(case.store().items) == [1, 2]
assert case.inner().u == 0.0
assert case.nested().size() == 3
