import case

p = case.Printer()
assert p.width() == 80 and p.width(w=5) == 5
assert p.align() == 2 and p.align(case.Printer.Left) == 1
assert p.copies() == 4
assert p.pad() == 3 and p.pad(9) == 9
