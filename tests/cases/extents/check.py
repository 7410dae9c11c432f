from array import array

import case
import pytest

with pytest.raises(ValueError, match=r"too short \(bindwright inferred this .*`params.0.length = 0`"):
    case.paint(bytearray(4), 2**32, 2**32)  # whose product wraps to 0
case.paint(bytearray(6), 2, 3)
case.paint(None, 0, 3)

words = array("i", [1, 1])
case.wipe(words, 4)
assert list(words) == [0, 1]
with pytest.raises(TypeError, match=r"`params.0.count = false`"):
    case.wipe(words, 9)
with pytest.raises(TypeError):
    case.wipe(None, 1)

case.pairs(array("h", [1] * 3), 2)
with pytest.raises(ValueError):
    case.pairs(array("h", [1] * 2), 2)

assert case.first_four([1] * 9) == 4
with pytest.raises(TypeError):
    case.first_four([1] * 3)

# Nothing says how long a void* from C++ is, so the caller's word counts.
case.blank(case.scratch(), 16)
with pytest.raises(TypeError, match="give its count"):
    case.blank(case.scratch())
