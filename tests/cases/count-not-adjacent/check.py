from array import array

import case
import pytest


def floats(count, value=1.0):
    return array("f", [value]) * count


for function, arguments in [
    (case.copy, (floats(9), 9, floats(1))),
    (case.saxpy, (9, 1.0, floats(1), floats(1))),
    (case.gain, (floats(9), floats(1), 1.0, 9)),
]:
    with pytest.raises(TypeError, match="the count is more than the buffer holds"):
        function(*arguments)
with pytest.raises(ValueError, match="`pixels` is too short"):
    case.fill(bytearray(4), 5000, 5000)

# A buffer may be longer than its count.
out, pixels = floats(3, 0.0), bytearray(7)
case.gain(floats(5), out, 2.0, 2)
case.fill(pixels, 2, 3)
assert list(out) == [2.0, 2.0, 0.0] and list(pixels) == [1] * 6 + [0]
