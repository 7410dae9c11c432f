import pytest
from cases import CASES, build_case
from running import PYTHON, ROOT, python


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case(case, tmp_path):
    build_case(case, tmp_path, executable=PYTHON)
    python(case / "check.py", tmp_path, ROOT / "tests" / "helpers", executable=PYTHON)
