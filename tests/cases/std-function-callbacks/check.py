import case

assert case.run(lambda a, b: a * b) == 42
assert case.adder(2)(3) == 5
b = case.Button()
assert b.press() == -1
b.on_press(lambda: 8)
assert b.press() == 8
assert case.fill(lambda t: setattr(t, "n", 9)) == 9
