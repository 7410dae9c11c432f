import case

c = case.Combo()
assert isinstance(c, case.Scanner) and isinstance(c, case.Plotter) and isinstance(c, case.Device)
c.serial = 9
assert case.serial_of(c) == 9 and case.ports_of(c) == 2
assert c.dpi == 300 and c.pens == 4 and case.pens_of(c) == 4
assert case.serial_of(case.Plotter()) == 1 and case.Plotter().ports() == 0
