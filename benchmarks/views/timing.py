"""Times each operation of each kind of view at two sizes, and prints, as JSON, those whose cost grows the most.

Each statement does work that the C++ container would do in about linear time: it is one operation on the whole
container, or one cheap operation for each item. So ten times the items should cost about ten times as much.
With `--all`, it prints every figure.
"""

import gc
import json
import sys
import time
from itertools import pairwise

import views

SMALL, LARGE = 2_000, 20_000

ANY_SEQUENCE = {
    "assign": "setattr(holder, field, items)",
    "iterate": "for item in view: pass",
    "iterate and keep": "kept = list(view)",
    "iterate backwards": "for item in reversed(view): pass",
    "first item": "for _ in count: next(iter(view))",
    "len": "for _ in count: len(view)",
    "append": "for item in items: view.append(item)",
    "extend": "view.extend(items)",
    "pop": "for _ in count: view.pop()",
    "pop while all are held": "kept = list(view)\nfor _ in count: view.pop()",
    "get the last": "for _ in count: view[-1]",
    "set the last": "for item in items: view[-1] = item",
    "slice": "view[::2]",
    "assign a slice": "view[:] = items",
    "delete a slice": "del view[::2]",
    "insert one": "view.insert(1, items[0])",
    "search": "None in view",
    "count": "view.count(None)",
    "reverse": "view.reverse()",
    "sort": "view.sort(key=id)",
    "compare": "view == view",
    "repr": "repr(view)",
    "clear": "view.clear()",
    "clear while all are held": "kept = list(view)\nview.clear()",
}
BY_INDEX = {"get": "for at in count: view[at]", "set": "for at in count: view[at] = items[at]"}
AT_THE_FRONT = {
    "pop the first": "for _ in count: view.pop(0)",
    "pop the first and keep it": "kept = [view.pop(0) for _ in count]",
    "insert at the front": "for item in items: view.insert(0, item)",
}
ANY_KEYED = {
    "assign": "setattr(holder, field, items)",
    "iterate": "for key in view: pass",
    "first item": "for _ in count: next(iter(view))",
    "len": "for _ in count: len(view)",
    "search": "for key in count: key in view",
    "update": "view.update(items)",
    "compare": "view == items",
    "copy": "view.copy()",
    "repr": "repr(view)",
    "clear": "view.clear()",
}
MAPPING = {
    "get": "for key in count: view[key]",
    "set": "for key in count: view[key] = items[key]",
    "add": "for key in count: view[-1 - key] = items[key]",
    "delete": "for key in count: del view[key]",
    "delete while all are held": "kept = list(view.values())\nfor key in count: del view[key]",
    "pop": "for key in count: view.pop(key)",
    "popitem": "for _ in count: view.popitem()",
    "setdefault": "for key in count: view.setdefault(-1 - key, items[key])",
    "items": "list(view.items())",
}
SET = {
    "add": "for key in count: view.add(-1 - key)",
    "remove": "for key in count: view.remove(key)",
    "pop": "for _ in count: view.pop()",
    "intersect": "view & items",
    "subtract": "view -= items",
}


def numbers(size):
    return list(range(size))


def objects(size):
    return [views.Item() for _ in range(size)]


def keyed(make):
    return lambda size: dict(enumerate(make(size)))


FIELDS = {
    "vector_of_numbers": (numbers, ANY_SEQUENCE | BY_INDEX),
    "vector": (objects, ANY_SEQUENCE | BY_INDEX),
    "vector_of_unique": (objects, ANY_SEQUENCE | BY_INDEX),
    "vector_of_shared": (objects, ANY_SEQUENCE | BY_INDEX),
    "deque": (objects, ANY_SEQUENCE | BY_INDEX | AT_THE_FRONT),
    "list_of_numbers": (numbers, ANY_SEQUENCE | AT_THE_FRONT),
    "list": (objects, ANY_SEQUENCE | AT_THE_FRONT),
    "map_of_numbers": (keyed(numbers), ANY_KEYED | MAPPING),
    "map": (keyed(objects), ANY_KEYED | MAPPING),
    "unordered_map": (keyed(objects), ANY_KEYED | MAPPING),
    "set": (lambda size: set(range(size)), ANY_KEYED | SET),
    "unordered_set": (lambda size: set(range(size)), ANY_KEYED | SET),
}


def cpu_time(statement, names):
    code = compile(statement, "<timed>", "exec")
    start = time.process_time()
    exec(code, names)
    return time.process_time() - start


def view_cost(field, make, statement, size):
    holder = views.Holder()
    setattr(holder, field, make(size))
    names = {"holder": holder, "field": field, "view": getattr(holder, field)}
    return cpu_time(statement, names | {"items": make(size), "count": range(size)})


def chain_cost(size):
    links = [views.Link() for _ in range(size)]
    for older, newer in pairwise(links):
        newer.next = older
    cycle = [links[-1]]
    cycle.append(cycle)
    del links, cycle, older, newer
    return cpu_time("gc.collect()", {"gc": gc})


def growth(cost, *arguments):
    small, large = (min(cost(*arguments, size) for _ in range(3)) for size in (SMALL, LARGE))
    return large / small


# A collection in the middle of a statement would cost in proportion to all that the process holds.
gc.disable()
# These keep Python's arenas mapped. Otherwise only the larger size would pay for fresh pages.
survivors = [bytes(200) for _ in range(20 * LARGE)][::1000]
gc.freeze()
rows = {"a chain of pointers: collect": growth(chain_cost)}
for field, (make, statements) in FIELDS.items():
    grown = {name: growth(view_cost, field, make, statement) for name, statement in statements.items()}
    shown = grown if "--all" in sys.argv else [max(grown, key=grown.get)]
    rows |= {f"{field.replace('_', ' ')}: {name}": grown[name] for name in shown}
title = "Growth in cost for ten times the items, of each view's worst operation"
print(json.dumps({title: {name: {"bindwright": value} for name, value in rows.items()}}))
