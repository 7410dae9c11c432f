import array
import gc
import sys
import weakref

import case
import numpy
from pytest import raises

many = [case.Item()] * 100

store = case.Store()
with raises(ValueError, match="using"):
    case.use(store.items[0], lambda: store.items.extend(many))
assert len(store.items) == 1

pointing = case.Pointing()
pointing.item = store.items[0]
with raises(ValueError, match="point"):
    store.items.extend(many)
assert pointing.id() == 7
pointing.item = None
store.items.extend(many)

span = store.span()
store.xs.append(2.0)
with raises(ValueError, match="no longer valid"):
    span[500]

arrays = []
case.visit(lambda xs: arrays.append(numpy.asarray(xs)))
assert arrays[0][500] == 1.0

for prune, is_cpp in (case.Tree.prune, True), (lambda tree: tree.kids.clear(), False):
    path = [case.Tree()]
    for _ in range(200):
        path[-1].kids = [case.Tree()]
        path.append(path[-1].kids[0])
    prune(path[150])
    assert path[150].value == 7
    if is_cpp:
        with raises(ValueError, match="no longer valid"):
            path[-1].value  # noqa: B018
    else:
        assert path[-1].value == 7

with raises(TypeError, match="__class__"):
    case.Item().__class__ = case.Store


class Finalized(case.Button):
    def __del__(self):
        pass


button = Finalized()
button.on_click = lambda button=button: None
alive = weakref.ref(button)
del button
gc.collect()
assert alive() is None

sink, data = case.Sink(), array.array("f", [1])
sink.set_buffer(data)
references = sys.getrefcount(data)
for _ in range(100):
    sink.set_buffer(data)
assert sys.getrefcount(data) == references


class Mine(case.Named):
    def name(self):
        return "mine"


assert case.has_steady_name(Mine()), "an equal result is kept only once"
