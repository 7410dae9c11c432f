import case
from pytest import raises

bag = case.Bag()
first = bag.add()
second = bag.add()
with raises(ValueError, match=r'match = "Bag::add", self\.moves = false'):
    _ = first.id
assert second.id == 7
