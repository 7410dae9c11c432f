import itertools
import types

import case
from pytest import raises

# Big int rounded through double.
assert case.Whole(12).digits() == "12"
try:
    got = case.Whole(10**30).digits()
except (TypeError, OverflowError):
    pass
else:
    assert got == str(10**30), got

# Int prefers unsigned char.
p = case.Printer()
p << 65 << 300
assert p.text == "65300", p.text
assert case.show(65) == "65"

# Overloads ambiguous by call.
assert case.weigh("four") == 4

# Global and namespace same function.
scopes = [case, *(v for k, v in vars(case).items() if isinstance(v, types.ModuleType) and k[0] != "_")]
found = {getattr(s, n)() for s in scopes for n in dir(s) if n.startswith("version")}
assert found == {1, 2}, f"only {found} can be called"

# Conversion that checks its type.
assert int(case.Setting(5)) == 5
assert int(case.Setting(2**40)) == 2**40

# Deduced conversion operator.
assert int(case.Age()) == 30

# Subscript takes const overload.
d = case.Doc()
d["a"] = case.Doc()
d["a"]["b"] = case.Doc()
d["new"]["deep"].value = 3
assert d["new"]["deep"].value == 3

# Subscript returns assignable handle.
s = case.Sheet()
s["a"] = 4
assert s["a"].get() == 4

# In on keyed class is false.
r = case.Record()
r["age"].value = 7
assert r.contains("age")
assert "age" in r and "name" not in r

# Endless iteration.
try:
    seen = list(itertools.islice(case.Squares(), 1000))
except TypeError:
    seen = []
assert len(seen) < 1000, "list(Squares()) would never return"

# Skipped overloads and names.
assert case.put(True) == "bool" and case.widen(1) == "long" and case.only_floats(1.0) == "double"
with raises(TypeError, match=r"would call put\(int\).*no library exports it"):
    case.put(1)
with raises(TypeError, match="it is deleted"):
    case.only_floats(1)
with raises(AttributeError, match="never_defined is not bound, because no library exports it"):
    case.never_defined()
with raises(AttributeError, match="Hidden::missing is not bound"):
    case.Hidden().missing()
assert "missing" not in dir(case.Hidden) and "missing" not in dir(case.Hidden()) and "shown" in dir(case.Hidden())

# The error names the argument, and shows the nearest overload first.
with raises(TypeError, match=r"The argument 'z' does not fit. It takes:\n    place\(name"):
    case.place("a", 1, "b")

assert case.attribute[float]("x") == 2.5 and case.attribute[str]("x") == "text"
assert case.attribute[list[int]]("x") == [1, 2]
assert case.arity(lambda a: a) == 1 and case.arity(lambda a, b: a + b) == 3
assert (int(case.Level()), float(case.Level()), float(case.Count())) == (2, 2.75, 3.0)
assert case.Whole(2**70).digits() == str(2**70)

table = case.Table()
assert table[5] == -1 and 5 not in table and 1 in table and "key" not in table
table[5] = 6
assert table[5] == 6
assert str(case.Element()) == "100"
