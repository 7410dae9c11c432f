"""Each step runs on a view and on a built-in container. `c` is the container, and `new()` makes a fresh element."""

from collections import Counter
from dataclasses import dataclass
from random import Random

import case

FIXED = ["c[i]", "c[i:j]", "c[i:j:k]", "c[i] = new()", "list(c)", "list(reversed(c))", "len(c)"]
FIXED += ["c.reverse()", "c.sort(key=number)", "c.sort(key=number, reverse=True)"]
GROWING = ["c.append(new())", "c.extend(some(n))", "c += some(n)"]
SHIFTING = ["c.pop(i)", "del c[i]", "del c[i:j]", "c.insert(i, new())", "c[i:j] = some(n)", "c[i:j:k] = some(n)"]
SHIFTING += ["del c[i:j:k]"]
SEQUENCE = [*FIXED, *GROWING * 2, *SHIFTING, "c.pop()", "c.clear()", "assign(some(n))"]
SEARCHING = ["i in c", "c.count(i)", "c.index(i)", "c.remove(i)", "c[i], c[j] = c[j], c[i]"]
MAPPING = ["c[i]", "c.get(i)", "i in c", "len(c)", "del c[i]", "c.pop(i)", "c.pop(i, None)", "c.clear()", "sorted(c)"]
MAPPING += ["c[i] = new()", "c.setdefault(i, new())", "c.update(dict(enumerate(some(n), i)))"] * 2
MAPPING += ["assign(dict(enumerate(some(n), i)))", "[value for _, value in sorted(c.items())]"]
SET = ["i in c", "len(c)", "c.add(i)", "c.discard(i)", "c.remove(i)", "c.update(some(n))", "c.clear()"]
SET += [f"c {operator}= set(some(n))" for operator in "|&-^"] + [f"sorted(c {op} set(some(n)))" for op in "|&-^"]
SET += ["c <= set(some(n))", "c.isdisjoint(some(n))", "assign(set(some(n)))"]

# Each field has its model, its steps, whether it holds objects, and the steps after which a reference may raise.
FIELDS = {
    "numbers": (list, SEQUENCE + SEARCHING, False, []),
    "number_deque": (list, SEQUENCE + SEARCHING, False, []),
    "number_list": (list, SEQUENCE + SEARCHING, False, []),
    "vector": (list, SEQUENCE, True, GROWING + SHIFTING),
    "deque": (list, SEQUENCE, True, SHIFTING),
    "list": (list, SEQUENCE, True, []),
    "unique": (list, SEQUENCE, True, []),
    "shared": (list, SEQUENCE, True, []),
    "array": (lambda: [Model(0) for _ in range(5)], FIXED, True, []),
    "number_map": (dict, MAPPING, False, []),
    "map": (dict, MAPPING, True, []),
    "hashed_map": (dict, MAPPING, True, []),
    "unique_map": (dict, MAPPING, True, []),
    "set": (set, SET, False, []),
    "hashed_set": (set, SET, False, []),
}


@dataclass(eq=False)
class Model:
    id: int


def number(element):
    return getattr(element, "id", element)


def plain(value):
    if hasattr(value, "keys"):
        return {key: number(value[key]) for key in value}
    if hasattr(value, "isdisjoint"):
        return set(value)
    return [number(element) for element in value] if hasattr(value, "__len__") else number(value)


def outcome(step, owner, field, make, seed):
    random = Random(seed)

    def new():
        return make(random.randrange(-9, 9))

    names = {"c": getattr(owner, field), "new": new, "number": number, "some": lambda n: [new() for _ in range(n)]}
    names |= {"i": random.randrange(-9, 9), "j": random.randrange(-9, 9), "k": random.choice([-3, -2, -1, 2, 3])}
    # A long container is read in another way than a short one.
    names["n"] = 80 if random.random() < 0.03 else random.randrange(5)
    names["assign"] = lambda value: setattr(owner, field, value)
    is_statement = step.startswith("del ") or "= " in step.replace("<= ", "")
    try:
        return (exec if is_statement else eval)(step, names)
    except (IndexError, KeyError, ValueError) as error:
        return type(error)


def references(got, expected):
    pairs = zip(got, expected, strict=True) if isinstance(expected, list) else [(got, expected)]
    return [(item, model) for item, model in pairs if isinstance(model, Model)]


def is_valid(item):
    try:
        return item.label == "x" * 40
    except ValueError:
        return False


def drive(field, make_model, steps, holds_objects, invalidating):
    random, worked, kept = Random(field), Counter(), []
    holder, models = case.Holder(), Model(0)
    setattr(models, field, make_model())
    for count in range(1500):
        step, seed = random.choice(steps), random.random()
        got = outcome(step, holder, field, case.Item if holds_objects else int, seed)
        expected = outcome(step, models, field, Model if holds_objects else int, seed)
        where = f"{field}, step {count}: {step}"
        assert plain(got) == plain(expected) if not isinstance(expected, type) else got is expected, (where, got)
        worked[step] += not isinstance(expected, type)
        if step in invalidating:
            kept = [(item, model) for item, model in kept if is_valid(item)]
        kept = (kept + references(got, expected))[-30:]
        # A write through a reference reaches the container if, and only if, the element is still in it.
        for item, model in kept:
            assert is_valid(item) and item.id == model.id, where
            item.id = model.id = random.randrange(1000)
        assert plain(getattr(holder, field)) == plain(getattr(models, field)), where
    assert all(worked[step] for step in steps), (field, [step for step in steps if not worked[step]])


for field, how in FIELDS.items():
    drive(field, *how)
