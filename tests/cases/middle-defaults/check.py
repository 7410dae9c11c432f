import inspect

import case
from pytest import raises

assert case.run() == "n9" and case.run(last=0) == "n4" and case.run(more=[], name="x") == "x7"
assert (case.fresh(), case.fresh(add=10), case.fresh()) == (1, 12, 3)
assert case.Secret().use() == 9
with raises(TypeError, match="options"):
    case.Secret().use(add=1)
with raises(TypeError, match="nope=int"):
    case.run(nope=1)
assert str(inspect.signature(case.fresh)) == "(n: int = Ellipsis, add: int = 0) -> int"
