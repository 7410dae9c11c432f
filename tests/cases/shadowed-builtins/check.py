import os
import pathlib
import subprocess
import sys
import tempfile

import case


def raises(kind, call, *args, **kwargs):
    try:
        call(*args, **kwargs)
    except kind:
        return True
    return False


t = case.Tagged()
assert (t.property, t.after, t.str(), t.list(), t.staticmethod(), t.later()) == (4, 5, "s", [1], 6, 7)
assert t.self(1, cls=2, args=3, kwargs=4, result=5) == 15
assert t.owned is True
t.owned = False
assert t.owned is False
assert case.fire(type("H", (case.Handler,), {"on": lambda me, a, b: a * b})()) == 10
assert (case.Exception().code, case.object().n) == (1, 2)
assert (case.type(1), case.len("ab"), case.getattr(), case.sys) == (1, 2, 9, 11)
assert case.typing.speed() == 12 and case.builtins.count() == 13 and raises(case.ValueError, case.fail)
assert case.overload.__doc__ is None or isinstance(case.overload.__doc__, str)
use = """
import case
t = case.Tagged()
a: str = t.title()
b: list[int] = t.rest()
c: int = t.fixed + case.Tagged.later() + case.apply(lambda n: n, None) + case.overload(1) + case.typing.speed()
"""
# mypy reports faults in a stub only if it finds the stub on MYPYPATH, not as an installed package.
built = str(pathlib.Path(case.__file__).parents[1])
with tempfile.TemporaryDirectory() as scratch:
    command = [sys.executable, "-m", "mypy", "-c", use]
    environment = os.environ | {"MYPYPATH": built, "PYTHONPATH": ""}
    done = subprocess.run(command, capture_output=True, text=True, cwd=scratch, env=environment)
assert done.returncode == 0, done.stdout + done.stderr
