from array import array

import case

data = array("I", [1] * 4)
case.zero(data)
assert list(data) == [0] * 4
assert case.train([1.0] * 1000) == 4
