import copy

import case
from pytest import raises

outer = case.Outer()
frozen, live = outer.look(), outer.inner
live.bump()
assert frozen.n == 2 and case.copied(frozen) == 3 and outer.self() is outer and outer.inner is live
for change in [
    "o.look().bump()",
    "o.look().n = 5",
    "case.change(o.look())",
    "o.frozen().inner.bump()",
    "o.frozen().all[0].bump()",
    "o.frozen().all.clear()",
    "case.kDefault.bump()",
]:
    with raises(TypeError, match="read-only"):
        exec(change, {"o": outer, "case": case})
copy.copy(frozen).bump()
assert frozen.n == 2
