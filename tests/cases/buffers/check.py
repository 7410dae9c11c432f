import array
import ctypes

import case
import numpy as np
from pytest import raises

assert case.sum([1, 2.5]) == 3.5 and case.sum(np.arange(4.0)) == 6 and case.sum(np.arange(4)) == 6
assert case.sum(array.array("d", [1, 2, 3]), 2) == 3 and case.sum(np.arange(6.0)[::2]) == 6
values = np.ones(3, "float32")
case.scale(values, 2.0)
case.scale(values, 1, 2.0)
assert list(values) == [4, 2, 2] and case.dot([1, 2], [3, 4]) == 11 and case.span([1, 2, 3]) == 3
data, number = bytearray(b"abc"), ctypes.c_int()
case.wipe(data)
assert data == bytes(3) and case.get(number) and number.value == 9 and not case.get(None)
left, right = case.Point(), case.Point()
right.x = 2
assert case.third([1, 2, 3]) == 3 and case.width([left, right]) == 2
for function, arguments in [
    (case.sum, ([1], 2)),
    (case.sum, ([1], -1)),
    (case.dot, ([1], [1, 2])),
    (case.wipe, (b"abc",)),
    (case.scale, (np.ones(3), 2.0)),
    (case.third, ([1, 2],)),
    (case.get, (array.array("i"),)),
    (case.width, (left, 2)),
]:
    with raises(TypeError):
        function(*arguments)
