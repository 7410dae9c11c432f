import weakref

import case
from pytest import raises


def ids(items):
    def of(item):
        try:
            return item.id
        except ValueError:
            return None

    return [of(item) for item in items]


row = case.Row()
items = [row.add(n) for n in range(4)]
assert ids(items) == [0, 1, 2, 3]
row.erase(2)
assert ids(items) == [0, 1, None, None]
with raises(RuntimeError):
    row.clear_and_fail()
assert ids(items) == [None] * 4

stable, many = case.Stable(), list(range(1000))
queued, boxed, keyed = ([add(n) for n in many] for add in (stable.queue, stable.box, stable.key))
stable.set_aside()
for key in 5, 2000, 999:
    stable.erase(key)
assert ids(queued) == ids(boxed) == many
assert ids(keyed) == [None if n in (5, 999) else n for n in many]

public = case.Open()
first, maybe, numbers = public.items[0], public.maybe, iter(public)
assert next(numbers) == 1
with memoryview(public.xs):
    public.push_y()
public.grow()
assert ids([first, maybe]) == [None, 3] and list(numbers) == [2, 3]
public.reset()
assert ids([maybe]) == [None] and public.xs[0] == 1


def added(keeper):
    item = case.Item(9)
    keeper.add(item)
    return weakref.ref(item)


subject = case.Subject()
one, two = added(subject), added(subject)
subject.pop()
assert one() and not two()
assert subject.first_after(subject.clear) == 9
watched = [added(subject) for _ in range(3000)]
assert all(ref() for ref in watched)
subject.clear()
assert not one() and not any(ref() for ref in watched)

world = case.World()
twice = added(world)
world.add(twice())
world.remove(twice())
assert twice()
world.remove(twice())
assert not twice()
