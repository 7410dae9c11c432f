import case

assert list(case.three().values) == [1, 2, 3]
assert len(case.Samples().values) == 0

text = case.Text()
text.data, text.size = "abcdef", 3
assert (text.data, case.last(text)) == ("abc", "c")
