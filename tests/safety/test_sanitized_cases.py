"""Every case again under the sanitizers, and proof that they report what they are there to find."""

import pytest
from cases import CASES, build_case
from sanitizers import BUILD_ENV, DETECTS_LEAKS, run_sanitized

pytestmark = pytest.mark.system

FAULTY_LIBRARY = """
struct Thing { char bytes[1234]; };
inline Thing& leaked() { return *new Thing; }
inline int read_freed() { int* number = new int(1); delete number; return *number; }
inline int add(int a, int b) { return a + b; }
"""


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case_under_sanitizers(case, tmp_path):
    build_case(case, tmp_path, env=BUILD_ENV)
    run_sanitized(case / "check.py", tmp_path)


@pytest.mark.skipif(not DETECTS_LEAKS, reason="this Python leaks at exit, so leak detection is off")
def test_faults_in_bound_calls_are_reported(tmp_path):
    (tmp_path / "case.hpp").write_text(FAULTY_LIBRARY)
    build_case(tmp_path, tmp_path / "out", env=BUILD_ENV)

    def run(code):
        (tmp_path / "check.py").write_text(f"import case\n{code}\n")
        run_sanitized(tmp_path / "check.py", tmp_path / "out")

    run("import numpy; case.Thing(); case.add(1, 2)")
    reports = {
        "case.leaked()": r"1234 byte\(s\) leaked in 1 allocation",
        "import numpy; case.leaked()": r"1234 byte\(s\) leaked in 1 allocation",
        "case.read_freed()": "heap-use-after-free",
        "case.add(2**31 - 1, 1)": "signed integer overflow",
    }
    for code, report in reports.items():
        with pytest.raises(AssertionError, match=report):
            run(code)
