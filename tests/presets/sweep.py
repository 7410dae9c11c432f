"""Calls all that it can of a module with awkward arguments, and fails if any call kills the process.

It calls every method of each class in live_objects.py, on each of its objects, and of each other class that needs no
arguments. It also calls every function for which it has arguments. Those are small and wrong numbers, short strings,
lists, and the objects of live_objects.py. Each callable has a forked process, in an empty folder.

Usage: sweep.py MODULE [PATTERN]. It prints each death, and then the number of callables and of calls that returned.
"""

import ast
import contextlib
import enum
import importlib
import inspect
import mmap
import os
import re
import resource
import signal
import sys
import tempfile
from functools import reduce
from itertools import product
from random import Random

import numpy  # noqa: F401 (so that each child need not import it)
from live_objects import OF_MODULE

module = importlib.import_module(sys.argv[1])
Scene, OBJECTS = OF_MODULE[module.__name__]

# What deletes files, starts processes, opens connections, loads code, waits for ever, or is meant to end the process.
LEFT_OUT = re.compile(
    r"Delete(File|Dir|Recursively)|Rename|Temp|Dump|Subprocess|Server|Remote|Grpc|Library$|Plugin|InitMain|Sleep|Wait"
    r"|wait|Exit|OrDie|barf|CheckFail|ProfilerSession"
)
PLAIN = {"int": [0, -1, 1, 7, 100_000], "float": [0.5, -1.0], "bool": [False, True], "str": ["a", "", "a:1"]}
MOST_CALLS = 16  # of one overload
SECONDS = 30  # for one callable


def constant(value):
    return lambda module, scene: value


def makers_for(annotation):
    """Return functions that make an argument. There are none if the sweep has no such value."""
    if isinstance(annotation, ast.BinOp):
        return makers_for(annotation.left) or makers_for(annotation.right)
    name = ast.unparse(annotation)
    if isinstance(annotation, ast.Subscript) and name.startswith(("Collection[", "list[")):
        items = makers_for(annotation.slice)
        return [lambda module, scene: [], *(lambda *given, item=item: [item(*given)] for item in items)]
    if name in OBJECTS or name in PLAIN:
        return OBJECTS.get(name) or list(map(constant, PLAIN[name]))
    named = reduce(lambda scope, part: getattr(scope, part, None), name.split("."), module)
    return list(map(constant, list(named)[:3])) if isinstance(named, enum.EnumType) else []


def calls_of(function, own_objects):
    """Return some lists of functions that each make one argument, `self` included."""
    calls = []
    for signature in getattr(function, "__overloads__", ()):
        parameters = re.sub(r" = .*?(?=, \w+: |\) -> )", " = 0", signature[signature.index("(") :])
        declared = ast.parse(f"def f{parameters.rpartition(' -> ')[0]}: pass").body[0].args
        positional = [*declared.posonlyargs, *declared.args]
        required = positional[: len(positional) - len(declared.defaults)]
        choices = list(product(*(makers_for(one.annotation) if one.annotation else own_objects for one in required)))
        calls += choices[:1] + Random(0).sample(choices[1:], min(MOST_CALLS, len(choices[1:])))
    return calls


def callables_in(scope, label, seen):
    """Yield the name of each, the callable, and the ways to call it."""
    is_class = inspect.isclass(scope)
    own_objects = OBJECTS.get(label, [lambda module, scene: scope()])
    # construct_all.py tries the fields of messages.
    if is_class and label not in OBJECTS and hasattr(scope, "ByteSizeLong"):
        return
    for name in dir(scope):
        member, path = getattr(scope, name, None), f"{label}.{name}".lstrip(".")
        is_ours = (getattr(member, "__module__", None) or getattr(member, "__name__", "")).startswith(module.__name__)
        if LEFT_OUT.search(name) or not is_ours or (name.startswith("_") and name not in ("__repr__", "__str__")):
            continue
        if not inspect.isclass(member) and not inspect.ismodule(member):
            yield path, member, calls_of(member, own_objects)
        elif member not in seen:
            seen.add(member)
            yield path, member, [call[1:] for call in calls_of(member.__init__, [None])] if callable(member) else []
            yield from callables_in(member, path, seen)


def attempt(function, makers):
    """Return whether the call returned. Its result is shown, since a bad one may fail only when it is used."""
    scene = Scene(module)
    with contextlib.suppress(Exception):
        repr(function(*(make(module, scene) for make in makers)))
        return True
    return False


def run_in_child(function, calls):
    """Return how many calls returned, and the index of any that died."""
    progress = memoryview(mmap.mmap(-1, 16)).cast("q")
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as output:
        if not (child := os.fork()):
            os.chdir(folder)
            os.dup2(output.fileno(), 1)
            os.dup2(output.fileno(), 2)
            signal.alarm(SECONDS)
            for index, makers in enumerate(calls):
                progress[0] = index
                progress[1] += attempt(function, makers)
            progress[0] = -1
            os._exit(0)
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        output.seek(0)
        fatal = re.search(rb"(?m)^(F\d{4}|terminate|.*what\(\)).*", output.read())
    death = f"exit {status} at call {progress[0]} {fatal[0][:200] if fatal else ''}" if progress[0] >= 0 else ""
    return progress[1], death


def can_be_made(make):
    return run_in_child(lambda made: None, [[make]]) == (1, "")


resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_DATA, (4 << 30, 4 << 30))
assert all(can_be_made(make) for makers in OBJECTS.values() for make in makers), [
    (name, at) for name, makers in OBJECTS.items() for at, make in enumerate(makers) if not can_be_made(make)
]
tried = returned = deaths = 0
for name, function, calls in callables_in(module, "", set()):
    if calls and re.search(sys.argv[2] if sys.argv[2:] else "", name):
        count, death = run_in_child(function, calls)
        tried, returned, deaths = tried + 1, returned + count, deaths + bool(death)
        if death:
            print(name, death, flush=True)
print(tried, returned)
sys.exit(bool(deaths))
