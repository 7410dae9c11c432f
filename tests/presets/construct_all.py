"""Default-constructs each class of a module, and round-trips each scalar and string field of its messages.

Each class is tried in a forked process, so that one crash names its class and hides no other.
Prints how many classes were constructed, and how many fields were tried.
"""

import enum
import importlib
import inspect
import json
import os
import pickle
import sys
import traceback
from pathlib import Path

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


def promised_by_report():
    """Return the names of the classes whose default constructor is said to be bound."""
    rows = json.loads(Path(module.__file__).with_name("report.json").read_text())["declarations"]
    return {
        f"{module.__name__}.{row['python'].partition('.__init__')[0]}"
        for row in rows
        if (row["kind"], row["status"], row.get("signature")) == ("constructor", "bound", "()")
    }


PROMISED = promised_by_report()


def name_of(kind):
    return f"{kind.__module__}.{kind.__qualname__}"


def sweep(kind):
    """Return how many fields were tried, or None if Python cannot construct the class without arguments."""
    try:
        kind()
    except TypeError:
        if name_of(kind) not in PROMISED:
            return None
        # An abstract class is constructed through a subclass.
        type("Subclass", (kind,), {})()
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


def sweep_in_a_child(kind):
    """Return what `sweep` does, or raise ChildProcessError."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            os.write(writer, json.dumps(sweep(kind)).encode())
            os._exit(0)
        except BaseException:
            traceback.print_exc()
            os._exit(1)
    os.close(writer)
    with open(reader) as pipe:
        answer = pipe.read()
    if os.waitpid(child, 0)[1] or not answer:
        raise ChildProcessError
    return json.loads(answer)


failed, constructed, fields = [], set(), 0
for kind in classes_in(module, set()):
    try:
        tried = sweep_in_a_child(kind)
    except ChildProcessError:
        failed.append(name_of(kind))
        continue
    if tried is not None:
        constructed.add(name_of(kind))
        fields += tried
assert not failed, f"crashed or raised: {failed}"
assert constructed >= PROMISED, f"in the report, but not found in the module: {sorted(PROMISED - constructed)}"
print(len(constructed), fields)
