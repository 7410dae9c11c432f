"""Running bindwright, and Python on what it built, as a user would."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).parents[2]
# CI runs some tests again for another Python.
PYTHON = os.environ.get("BINDWRIGHT_TEST_PYTHON", sys.executable)


def bindwright(*arguments, status=0, cwd=None, env=None):
    """Return all that the command printed."""
    command = [sys.executable, "-m", "bindwright", *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, cwd=cwd, env=os.environ | (env or {}))
    output = done.stdout + done.stderr
    assert done.returncode == status and "Traceback" not in output, output
    return output


def python(code, *paths, executable=sys.executable, env=None, arguments=()):
    """Run a script, or some code, with freed memory poisoned. Return what it printed."""
    source = [code] if isinstance(code, Path) else ["-c", textwrap.dedent(code)]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths)), "MALLOC_PERTURB_": "165"} | (env or {})
    environment.pop("LD_LIBRARY_PATH", None)
    done = subprocess.run(
        [executable, "-X", "dev", *source, *arguments], capture_output=True, text=True, env=environment, timeout=900
    )
    assert done.returncode == 0, f"exit {done.returncode}\n{done.stdout[-2000:]}{done.stderr[-4000:]}"
    return done.stdout


def report(out, module):
    return json.loads(Path(out, module, "report.json").read_text())["declarations"]


def share_bound(rows):
    """Return the share of public non-template callables that are bound. Skips by rule count against it."""
    counted = [
        row
        for row in rows
        if row["kind"] in ("function", "method", "constructor")
        and row.get("cause") not in ("deleted", "not exported")
        and "_adapters::checks::" not in row["name"]  # the presets' own helpers
        and not row["name"].rpartition("::")[2].startswith("_")
    ]
    return sum(row["status"] == "bound" for row in counted) / len(counted)
