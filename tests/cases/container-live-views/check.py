import case

b = case.Basket()
b.items.append(1)
b.items_ref().append(2)
b.items_copy().append(99)
assert type(b.items_copy()) is list and b.items_copy() == [1, 2]
b.prices["tea"] = 3
assert type(b.prices_copy()) is dict and b.prices_copy() == {"tea": 3}
assert case.distinct([4, 4, 5]) == {4, 5} and case.distinct(b.items) == {1, 2}
b.items = [7]
assert b.items_copy() == [7]
