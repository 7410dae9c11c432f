import case

t = case.Table()
assert t.width(case.Key(3), case.Key(10)) == 7
assert t.width(None, None) == 100
