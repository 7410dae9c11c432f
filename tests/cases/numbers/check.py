import case
import numpy as np
from pytest import raises

assert case.byte(255) == 255 and case.wide(-(2**63)) == -(2**63) and case.huge(2**64 - 1) == 2**64 - 1
for function, value in [
    (case.byte, 256),
    (case.byte, -1),
    (case.wide, 2**63),
    (case.huge, 2**64),
    (case.single, 1e300),
]:
    with raises(TypeError, match="out of range"):
        function(value)
for function, value in [(case.byte, 1.5), (case.next, "ab"), (case.single, "1"), (case.negate, "yes")]:
    with raises(TypeError):
        function(value)
assert case.byte(np.int64(7)) == 7 and case.single(np.float32(0.5)) == 0.5 and case.single(2) == 2.0
assert case.negate(np.bool_(True)) is False and case.next("a") == "b" and case.same("\u6e29") == "\u6e29"
bits = case.Bits()
bits.low, bits.high = 7, -8
with raises(OverflowError):
    bits.low = 8
assert (bits.low, bits.high) == (7, -8)
