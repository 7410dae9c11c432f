"""Prints, as JSON, the time and the memory that objects take with each tool that is named."""

import importlib
import json
import os
import sys
import timeit
from pathlib import Path

KEPT = 100_000
LIVE = 1_000_000
CLASSES = {"Plain": "plain", "Polymorphic": "polymorphic", "Shared": "held by shared_ptr"}
# Each has its statement, and the number of objects that the statement makes.
USES = {
    "construct and drop": ("make()", 1),
    "construct 100,000 and keep them": ("kept = [make() for _ in many]", KEPT),
    "borrow a member": ("thing.part()", 1),
}
SHARING = {
    "get a shared_ptr and drop it": "make_shared()",
    "construct, pass as a shared_ptr and drop": "share(make())",
}


def timer(statement, count, module, class_name):
    names = {"make": getattr(module, class_name), "make_shared": module.make_shared, "share": module.share}
    names |= {"thing": names["make"](), "many": [None] * KEPT}
    # The collector is on, as it is in a real program.
    setup = "import gc; gc.enable()\n" + "\n".join(f"{name} = names[{name!r}]" for name in names)
    made = timeit.Timer(statement, setup, globals={"names": names})
    repeats = KEPT // count
    return lambda: made.timeit(repeats) / KEPT * 1e9


def resident_bytes():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def bytes_for_each(make):
    """It is measured in a child process, so that no memory that an earlier row freed is used again."""
    reading, writing = os.pipe()
    if os.fork() == 0:
        kept = [None] * LIVE
        before = resident_bytes()
        for index in range(LIVE):
            kept[index] = make()
        os.write(writing, str((resident_bytes() - before) / LIVE).encode())
        os._exit(0)
    os.wait()
    return float(os.read(reading, 100))


modules = {tool: importlib.import_module(f"objects_{tool}") for tool in sys.argv[1:]}
memory = {
    kind: {tool: bytes_for_each(getattr(module, name)) for tool, module in modules.items()}
    for name, kind in CLASSES.items()
}
rows = {f"{use}, {kind}": (*USES[use], name) for use in USES for name, kind in CLASSES.items()}
rows |= {use: (statement, 1, "Shared") for use, statement in SHARING.items()}
timers = {
    (row, tool): timer(statement, count, module, name)
    for row, (statement, count, name) in rows.items()
    for tool, module in modules.items()
}
best = {}
# The rounds interleave the tools, so that noise falls on all alike.
for _ in range(15):
    for (row, tool), measure in timers.items():
        best.setdefault(row, {})[tool] = min(measure(), best.get(row, {}).get(tool, float("inf")))
print(json.dumps({"Nanoseconds for each object": best, "Bytes for each live object with 16 bytes of state": memory}))
