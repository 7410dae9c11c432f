import case
from pytest import raises

reg, slot = case.Reg(), case.Slot()
erased, other, dropped = reg.get(1), reg.get(2), slot.get()
reg.erase(1)
reg.erase(3)
slot.reset()
for item in erased, dropped:
    with raises(ValueError, match="no longer valid"):
        _ = item.id
assert other.id == 7
