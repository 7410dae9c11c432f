import sys

import case
from pytest import raises

assert case.Text().measurer()() == case.measurer_of(case.Text())() == 40
other = case.Text()
other.stored = case.Text().measurer()
assert other.stored() == 40
other.stored = len
assert other.stored is len

row, seen = case.Row(), []
for item in row:
    seen.append(item)
    if item < 50:
        row.add(item + 2)
assert seen == list(range(1, 52))

table = case.Table()
with raises(RuntimeError, match="changed size"):
    for key, _ in table:
        table.remove(key)
assert list(table) == [(2, 4)]

sys.unraisablehook = lambda details: seen.append(details.exc_value)
case.Commit()
assert repr(seen[-1]) == "IndexError('too late')"
