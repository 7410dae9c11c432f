import case

assert case.IntTwice(21).joined() == 42
assert case.TextThrice("ab").joined() == "ababab"
assert case.AlsoIntTwice is case.IntTwice
assert case.unwrap(case.AlsoIntTwice(5)) == 5
