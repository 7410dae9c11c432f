import case

assert case.sum3(1, 2, 3) == 6
log = case.Log()
log.write("hello")
assert log.lines == 1
assert not hasattr(case, "vsum") and case.arity(1, "two") == 2
