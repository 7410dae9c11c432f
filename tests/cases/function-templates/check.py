import case
from pytest import raises
from reports import row

setter = case.Setter()
setter.set("x")
assert case.twice(4) == 8 and setter.value == "x" and case.open("y") == "y"
assert case.box().get() == 4 and case.box().kSize == 2 and case.box() == case.box()
assert "does not compile" in row("demo::Box<short>::broken")["reason"]
assert case.endless().next().next() is not None and case.nest().deeper() is not None
with raises(AttributeError):
    value = case.nest()
    for _ in range(99):
        value = value.deeper()
