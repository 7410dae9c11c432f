import case

assert case.bump(1) == 2
assert case.shout("hey") == "hey!"
assert case.order(9.0, 2.0) == (2.0, 9.0)
assert case.halve(10, 0) == (True, 5) and case.halve(7, -1) == (False, -1)
assert case.peek(4) == 8
assert case.Tank().drain(2) == (1, 10)
