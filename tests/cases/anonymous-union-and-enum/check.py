import case

assert case.kRetries == 3 and case.kTimeout == 30
assert case.Token.kWhole == 1 and case.Token.kReal == 2
t = case.Token()
assert t.whole == 11
t.kind = case.Token.kReal
t.real = 2.5
assert t.as_number() == 2.5
