import case

assert (case.load_font("Arial", 12), case.make_file("x.bin", 4096)) == (12, 4096)
assert (case.repeat("ab", 5), case.cut("ab", 10)) == ("ab" * 5, "ab")
result = [0]
case.factorial(5, result)
assert result == [120]
assert (case.deposit([1.0], 42), case.run(case.Options(), 5), case.step(case.Ctx(), 5)) == (42, 5, 5)
