from array import array

import case

whole, rest = array("i", [0]), [0.0]
assert case.split(2.5) == (2, 0.5)
assert case.split(3.5, whole) == 0.5 and whole[0] == 3
assert case.split(4.25, whole, rest) is None and (whole[0], rest) == (4, [0.25])
assert case.first(5) == (True, 6) and case.first(whole, 7) is True and whole[0] == 8

counter = [41]
case.bump(counter)
assert counter == [42] and case.bump(1) == 2

values = [1 + 0j, 2j]
case.rotate(values)
assert values == [1j, -2]

assert case.parse("7") == 7, "C++'s own default is not replaced"
assert case.parse("7", whole) == 7 and whole[0] == 1
assert case.half(3) == 1.5, "an overload that C++ has is not hidden"
assert case.name_of(1) == "one"
