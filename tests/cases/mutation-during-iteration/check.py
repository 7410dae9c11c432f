import case
from pytest import raises

queue = case.Queue()
items = iter(queue)
assert next(items) == 1
queue.rotate()
with raises(RuntimeError, match="lost an item"):
    next(items)
assert list(queue) == [2, 3, 1]
