import case
import pytest

bag, other = case.Bag(), case.Bag()
for part in (bag.member(), bag.in_row(), bag.in_chain(), case.Bag(1000).in_row()):
    for give_away in (other.adopt, case.drop, case.take, case.delete):
        with pytest.raises((TypeError, ValueError)):
            give_away(part)
    assert part.id == 7

for give_away in (case.take, case.delete):
    with pytest.raises((TypeError, ValueError)):
        give_away(bag.lazy())

case.share(bag.member())
with pytest.raises(TypeError, match="cannot be shared"):
    case.share(bag.in_row())

bag.adopt(case.Item())
other.adopt(bag.give_up())
case.drop(other.give_up())
