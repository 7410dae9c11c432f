import array
import datetime

import case
from pytest import raises

a, b = case.Doc(), case.Doc()
a.one.id, b.one.id, a.xs, b.xs, a.grid = 1, 2, [1.0], [2.0], [[1], [2]]
a.one, b.one = b.one, a.one
a.xs, b.xs = b.xs, a.xs
a.grid[0], a.grid[1] = a.grid[1], a.grid[0]
assert (a.one.id, b.one.id, a.xs, b.xs, a.grid.copy()) == (2, 1, [2.0], [1.0], [[2], [1]])

view = a.xs
a.xs += [3.0]
a.xs = a.xs
view.append(4.0)
assert a.xs == [2.0, 3.0, 4.0]

item = case.Item()
items = [item]
case.bump(items)
assert item.id == 8 and items[0] is item

a.items.append(case.Item())
element = a.items[0]
case.bump(a.items)
assert element.id == 8
element.id = 99
assert a.items[0].id == 99

# An element's first member has the element's address, and still goes when the element moves.
shelf = case.Shelf()
old = shelf.boxes
member = old[0].first
shelf.boxes = []
assert member.id == 7
old.append(case.Box())
with raises(ValueError):
    member.id = 1

shelf = case.Shelf()
old, member = shelf.boxes, shelf.front()
shelf.boxes = []
old.append(case.Box())
with raises(ValueError):
    member.id = 1

# `Out` would write to a copy of the list, so it takes only a view.
with raises(TypeError):
    case.digits(123, [])
a.grid = [[]]
case.digits(123, a.grid[0])
assert a.grid[0] == [3, 2, 1]

assert case.first(array.array("b", [5])) == 5
with raises(TypeError):
    case.first(array.array("b", [-1]))
assert case.ticks(datetime.timedelta(seconds=1)) == 10**9
with raises((OverflowError, TypeError)):
    case.ticks(datetime.timedelta(days=200_000))
