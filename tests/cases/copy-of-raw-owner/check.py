import copy

import case
from pytest import raises

buffer = case.Buf()
with raises(TypeError):
    copy.copy(buffer)
assert buffer.first() == 7
