"""Default-constructs each class of a module, and round-trips each scalar and string field of its messages.

Each class is tried in a forked process, so that one crash names its class and hides no other.
"""

import enum
import importlib
import inspect
import os
import pickle
import sys
import traceback

module = importlib.import_module(sys.argv[1])


def classes_in(scope, seen):
    for name, value in list(vars(scope).items()):
        is_ours = getattr(value, "__module__", getattr(value, "__name__", "")) or ""
        is_scope = inspect.isclass(value) or inspect.ismodule(value)
        if is_scope and not name.startswith("_") and is_ours.startswith(module.__name__) and value not in seen:
            seen.add(value)
            yield from [value] * (type(value).__module__ == "bindwright")
            yield from classes_in(value, seen)


def other_than(value):
    if isinstance(value, enum.Enum):
        return list(type(value))[-1]
    return {bool: True, int: 7, float: 0.5, str: "caf\u00e9", bytes: b"\xff\x00"}[type(value)]


def sweep(kind):
    """Return how many fields were tried."""
    try:
        kind()
    except TypeError:
        return 0
    fields = 0
    for name in vars(kind) if hasattr(kind, "ParsePartialFromString") else ():
        field = name.removeprefix("set_")
        getter = field if hasattr(kind, field) else f"{field}_"
        if name == field or field.startswith("allocated_") or hasattr(kind, f"add_{field}"):
            continue
        message, parsed = kind(), kind()
        value = other_than(getattr(message, getter)())
        getattr(message, name)(value)
        assert parsed.ParsePartialFromString(message.SerializePartialAsString())
        for copy in (message, parsed, pickle.loads(pickle.dumps(message))):
            assert getattr(copy, getter)() == value and copy == message, name
        fields += 1
    return fields


failed, classes, fields = [], 0, 0
for kind in classes_in(module, set()):
    if not (child := os.fork()):
        try:
            os._exit(min(sweep(kind), 200))
        except Exception:
            traceback.print_exc()
            os._exit(255)
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    failed += [kind] * (not 0 <= status < 255)
    classes, fields = classes + 1, fields + max(status, 0)
assert not failed, failed
print(classes, fields)
