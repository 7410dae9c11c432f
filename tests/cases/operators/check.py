import copy

import case
from pytest import raises

vec = same = case.Vec(2)
vec += case.Vec(1)
vec *= 2
assert vec is same and str(-vec + 2 * vec) == "<6>" and vec(2) == 12 and case.Vec(1) < vec > case.Vec(1)
assert vec == case.Vec(6) and vec != "six" and vec.__add__("x") is NotImplemented and vec and not case.Vec()
assert copy.copy(vec) == vec and copy.deepcopy(vec) is not vec and not case.Old()
with raises(TypeError, match="unhashable"):
    hash(vec)
cells = case.Row()
cells[1] = 9
assert list(cells) == [1, 9, 3] and len(cells) == 3 and list(iter(case.Row())) == [1, 2, 3]
with raises(IndexError):
    cells[3]
