import case
from pytest import raises

assert case.group([("a", 1), ["a", 2], ("b", 3)]) == {"a": [1, 2], "b": [3]}
assert case.mixed((1, 2.5)) == (1, "x", [1.0, 2.5]) and case.flags([True, False]) == [True, False]
assert case.packed([True, False]) == [False, True] and case.total({2: {1, 2}, 3: range(3)}) == 13
for function, value in [(case.mixed, [1.0]), (case.count, "abc"), (case.count, [1]), (case.square, (1,))]:
    with raises(TypeError):
        function(value)
values = [2, 3]
case.square(values)
assert values == [4, 9, 0]
