"""Calls the classes of test_random_classes.py at random, beside a model of each field.

    python drive_classes.py SEED CLASSES

Every wrapper must give its element's value, and must raise exactly when the model says that the element is gone.
"""

import gc
import itertools
import json
import sys
from collections import Counter
from dataclasses import dataclass
from random import Random

import composed

random, ids, seen = Random(sys.argv[1]), itertools.count(1), Counter()


@dataclass
class Element:
    id: int
    wrapper: object
    is_gone: bool = False


class Field:
    """Each public method of a subclass is a step that may be drawn."""

    def __init__(self, owner, name, watched):
        self._owner, self._name, self._watched = owner, name, watched
        self._elements = []

    def _call(self, method, *arguments):
        return getattr(self._owner, f"{method}_{self._name}")(*arguments)

    def _new(self, method):
        id = next(ids)
        return self._watch(id, self._call(method, id))

    def _watch(self, id, wrapper):
        self._watched.append(Element(id, wrapper))
        return self._watched[-1]

    def _lose(self, elements):
        for element in elements:
            element.is_gone = True


class Container(Field):
    def add(self):
        self._elements.append(self._new("add"))

    add_again = add  # so that containers tend to grow

    def clear(self):
        self._call("clear")
        self._lose(self._elements)
        self._elements = []


class Vector(Container):
    def _moved_from(self, index):
        """The values are still there, but at other addresses, so new wrappers stand for them."""
        self._lose(self._elements[index:])
        for at in range(index, len(self._elements)):
            self._elements[at] = self._watch(self._elements[at].id, self._call("at", at))

    def add(self):
        address, added = self._call("address"), self._new("add")
        if self._call("address") != address:
            self._moved_from(0)
        self._elements.append(added)

    add_again = add

    def reserve(self):
        address = self._call("address")
        self._call("reserve", random.randrange(12))
        if self._call("address") != address:
            self._moved_from(0)

    def pop(self):
        if self._elements:
            self._call("pop")
            self._lose([self._elements.pop()])

    def erase(self):
        if self._elements:
            index = random.randrange(len(self._elements))
            self._call("erase", index)
            self._lose([self._elements.pop(index)])
            self._moved_from(index)

    def index_too_far(self):
        try:
            self._call("at", random.choice([-1, len(self._elements)]))
        except IndexError:
            return
        raise AssertionError("the index was not checked")


class Deque(Container):
    def drop_first(self):
        if self._elements:
            self._call("drop_first")
            self._lose([self._elements.pop(0)])


class Nodes(Container):
    def remove(self):
        if self._elements:
            element = self._elements.pop(random.randrange(len(self._elements)))
            self._call("remove", element.id)
            self._lose([element])

    def remove_nothing(self):
        self._call("remove", -1)


class Owners(Container):
    def adopt(self):
        item = composed.Item(id := next(ids))
        self._call("adopt", item)
        self._elements.append(self._watch(id, item))

    def erase(self):
        if self._elements:
            index = random.randrange(len(self._elements))
            self._call("erase", index)
            self._lose([self._elements.pop(index)])


class Unique(Field):
    def make(self):
        self._lose(self._elements)
        self._elements = [self._new("make")]

    def clear(self):
        self._call("clear")
        self._lose(self._elements)
        self._elements = []

    def release(self):
        self.clear()
        self._call("make", id := next(ids))
        self._watch(id, self._call("release"))


class Pointer(Field):
    _id = -1

    def point(self):
        self._id = next(ids)
        self._call("point", composed.Item(self._id))

    def point_at_nothing(self):
        self._id = -1
        self._call("point", None)

    def read(self):
        assert self._call("read") == self._id


class Pointers(Field):
    _sum = 0

    def watch(self):
        item = composed.Item(next(ids))
        self._call("watch", item)
        self._sum += item.id
        if random.random() < 0.5:
            self._elements.append(item)

    def unwatch(self):
        if self._elements:
            self._sum -= self._elements[-1].id
            self._call("unwatch", self._elements.pop())

    def read(self):
        assert self._call("read") == self._sum


class Label(Field):
    _id = 0

    def label(self):
        self._id = next(ids)
        self._call("label", "x" * self._id)

    def read(self):
        assert self._call("read") == "x" * self._id


MODELS = {
    "vector": Vector,
    "deque": Deque,
    "list": Nodes,
    "map": Nodes,
    "owners": Owners,
    "unique": Unique,
    "pointer": Pointer,
    "pointers": Pointers,
    "label": Label,
}


def verify(watched, history):
    for element in watched:
        try:
            found = element.wrapper.id
        except ValueError:
            found = None
        seen["raised" if found is None else "read"] += 1
        assert found == (None if element.is_gone else element.id), (element.id, element.is_gone, found, history)
    watched[:] = [element for element in watched if not element.is_gone]


def drive(name, kinds):
    owner, watched, history = getattr(composed, name)(), [], [name]
    fields = {field: MODELS[kind](owner, field, watched) for field, kind in kinds.items()}
    for _ in range(80):
        field = random.choice(list(fields))
        step = random.choice([step for step in dir(fields[field]) if not step.startswith("_")])
        history.append(f"{kinds[field]} {field}: {step}")
        getattr(fields[field], step)()
        verify(watched, history)
    # What was lent keeps its owner alive.
    del owner, fields
    gc.collect()
    verify(watched, history)


for name, kinds in json.loads(sys.argv[2]).items():
    for _ in range(15):
        drive(name, kinds)
        gc.collect()
        assert composed.Item.alive == 0, name
assert seen["read"] > 1000 and seen["raised"] > 100, seen
