import case
import pytest

assert list(case.Vec3()) == [1, 2, 3]
for index in (-1, 3, 100_000_000):
    with pytest.raises(IndexError, match="`inferred_checks = false` in a rule overrides it"):
        case.Vec3()[index]
