import case
import numpy as np
from pytest import raises

entry = case.Entry(1, name="a")
assert (entry.size, entry.name, case.Entry().size) == (1, "a", 0) and case.trace(np.eye(2)) == 2
with raises(TypeError, match="too short"):
    case.trace(np.ones(3))
assert case.Outer().make().n == case.Outer.Public().n == 6 and list(case.Row()) == [4, 5]
