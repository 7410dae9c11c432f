"""Each folder in cases/ is a test: case.hpp, check.py, and a bindwright.toml if it needs rules."""

from pathlib import Path

import pytest
from running import PYTHON, ROOT, bindwright, python

CASES = sorted(path.parent for path in Path(__file__).parent.glob("cases/*/case.hpp"))


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, tmp_path):
    target = [case] if (case / "bindwright.toml").exists() else [case / "case.hpp", "--module", "case"]
    bindwright("build", *target, "--out", tmp_path, "--python", PYTHON)
    python(case / "check.py", tmp_path, ROOT / "tests" / "helpers", executable=PYTHON)
