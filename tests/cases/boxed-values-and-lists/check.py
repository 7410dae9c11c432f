import case
from pytest import raises

assert (case.twice(4), case.twice(None), case.same("a"), case.same(None)) == (8, None, "a", None)
assert (case.join(["a", "b"]), case.join([])) == ("ab", "")
with raises(TypeError):
    case.join("ab")

one, other = case.Series([1, 2.5]), case.Series([])
other.values = shared = one.values
del one
shared.append(4)
assert other.values == [1, 2.5, 4]
other.values = [7]
other.reads += 1
assert (shared, other.values, other.reads) == ([1, 2.5, 4], [7], 2)
