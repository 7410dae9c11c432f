"""Prints, as JSON, the nanoseconds that each call takes through each tool that is named."""

import importlib
import json
import sys
import timeit
from pathlib import Path

import numpy

CALLS = {
    "method": "thing.get()",
    "inherited method": "heir.get()",
    "setter": "thing.set(5)",
    "function": "add(1, 2)",
    "field": "thing.field",
    "string": "echo('some text')",
    "third overload": "pick(1.5)",
    "construct": "Thing()",
    "borrowed reference": "thing.part()",
    "Python override": "tell(listener)",
    "keywords": "add(a=1, b=2)",
    "default": "add(1)",
    "enum": "same(fast)",
    "iterate 100": "for _ in bag: pass",
    "callback": "apply(abs)",
    "exception": "try: fail()\nexcept Exception: pass",
    "million floats from a list": "take(floats)",
    "million floats from NumPy": "take(array)",
    "million floats to a list": "list(give(1000000)) if lazy else give(1000000)",
}


def names_of(tool):
    if tool == "cppyy":
        import cppyy

        cppyy.include(str(Path(__file__).with_name("api.h")))
        module = cppyy.gbl
    else:
        module = importlib.import_module(f"calls_{tool}")

    class Mine(module.Listener):
        def hear(self, n):
            return n

    names = {
        name: getattr(module, name)
        for name in ["add", "echo", "pick", "Thing", "tell", "same", "apply", "fail", "take", "give"]
        if hasattr(module, name)
    }
    names |= {"bag": module.Bag()} if hasattr(module, "Bag") else {}
    values = {"floats": [1.5] * 10**6, "array": numpy.full(10**6, 1.5), "lazy": tool == "cppyy"}
    objects = {"thing": module.Thing(), "heir": module.Heir(), "listener": Mine(), "fast": module.Fast}
    return names | values | objects


def timer(statement, names):
    """Return a function that times the statement once, or None if the tool cannot run it."""
    setup = "\n".join(f"{name} = names[{name!r}]" for name in names)
    made = timeit.Timer(statement, setup, globals={"names": names})
    try:
        if "fail" in statement and "fail" not in names:
            return None
        count = max(1, int(0.005 / (made.timeit(3) / 3 if "million" in statement else min(made.repeat(2, 3)) / 3)))
    except (TypeError, NameError):
        return None
    return lambda: made.timeit(count) / count * 1e9


tools = {tool: names_of(tool) for tool in sys.argv[1:]}
timers = {(row, tool): timer(statement, names) for row, statement in CALLS.items() for tool, names in tools.items()}
timers["empty C function", "bindwright"] = timer(
    "nothing()", {"nothing": importlib.import_module("calls_floor").nothing}
)
best = {}
# The rounds interleave the tools, so that noise falls on all alike.
for _ in range(15):
    for (row, tool), measure in timers.items():
        if measure:
            best.setdefault(row, {})[tool] = min(measure(), best.get(row, {}).get(tool, float("inf")))
print(json.dumps(best))
