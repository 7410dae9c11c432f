"""What must hold of both big presets."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from running import ROOT, python, report

pytestmark = pytest.mark.full
HERE = Path(__file__).parent


@pytest.fixture(params=["tensorflow", "onnx"])
def preset(request):
    """The folder that it was built in, and its module's name."""
    return request.getfixturevalue(f"whole_{request.param}"), f"{request.param}_cpp"


def test_no_call_kills_the_process(preset):
    folder, module = preset
    callables, returned = map(int, python(HERE / "sweep.py", folder, arguments=[module]).split()[-2:])
    assert returned > callables > 500


def test_no_result_is_a_dead_end(preset):
    """A class with no members is of use if some function takes it, or else a rule has to say that it is a handle."""
    rows = [row for row in report(*preset) if row["status"] == "bound"]
    signatures = [row["python"].partition("(")[2].rpartition(" -> ") for row in rows if " -> " in row["python"]]
    taken, returned = ({name for parts in signatures for name in re.findall(r"[\w.]+", parts[at])} for at in (0, 2))
    opaque = {row["python"]: row["note"] for row in rows if row.get("note", "").startswith("It is opaque")}
    handles = {name for name, note in opaque.items() if "a rule says so" in note}
    assert handles & returned and (opaque.keys() & returned) - taken - handles == set()


def test_the_stubs_accept_the_examples(preset, tmp_path):
    folder, module = preset
    examples = ROOT.glob(f"docs/examples/{'tf' if module == 'tensorflow_cpp' else 'onnx'}_*.py")
    command = [sys.executable, "-m", "mypy", "--follow-imports=silent", "--config-file=", *examples]
    environment = os.environ | {"MYPYPATH": str(folder)}
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path, env=environment)
    assert done.returncode == 0, done.stdout
