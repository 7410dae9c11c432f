import case
from pytest import raises
from reports import row

assert case.fine() == 1 and case.Keyed.twice(2) == 4 and case.Undying().n == 3 and case.Starts(4).n == 4
assert not hasattr(case, "uses") and "absent" in row("demo::uses")["reason"]
for constructor in (case.Keyed, case.Starts):
    with raises(TypeError):
        constructor()
assert hasattr(case, "refused") or "compiler refused" in row("demo::refused")["reason"]
