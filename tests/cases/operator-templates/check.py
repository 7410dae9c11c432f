from case import Floats, Ints, IntScale
from pytest import raises
from reports import row

v = Ints(2, 4)
assert [str(one) for one in (v * 2, 3 * v, -v, v + 1, v - Ints(1, 1))] == ["4:8", "6:12", "-2:-4", "3:5", "1:3"]
assert v * v == 20 and str(Floats(1, 2) * 0.5) == "0.5:1"
assert str(IntScale(5) * v) == "10:20"
v /= 2
assert (v.x, v.y) == (1, 2)
with raises(TypeError):
    v + 0.5
assert row("operator<<")["status"] == "bound"
