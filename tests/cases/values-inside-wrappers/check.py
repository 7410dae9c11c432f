import copy

import case
from pytest import raises

for make in case.Counted, case.by_value, case.Large, lambda: copy.copy(case.Counted()):
    counted = make()
    assert case.alive == 1 and case.same(counted) is counted
    counted.id = 8
    case.share(counted)
    assert case.last_shared() is counted
    del counted
    others = [case.Counted() for _ in range(100)]
    del others
    assert case.alive == 1 and case.last_shared().id == 8
    case.drop_shared()
    assert case.alive == 0

both = case.Both()
assert case.right_of(both) is both
assert all(aligned.is_aligned() for aligned in [case.Aligned() for _ in range(20)])
assert case.take(case.Taken()) == 7
with raises(RuntimeError):
    case.Refusing()
with case.Counted() as closed:
    assert case.alive == 1
assert case.alive == 0
with raises(ValueError, match="closed"):
    closed.id  # noqa: B018
