"""A module needs the GIL. scripts/test-platforms runs this on a free-threaded Python, which has to turn it on."""

import pytest
from running import PYTHON, bindwright, python


def test_importing_turns_the_gil_on(tmp_path):
    if python("import sys; print('t' in sys.abiflags)", executable=PYTHON).strip() != "True":
        pytest.skip("this Python always has the GIL")
    (tmp_path / "m.h").write_text("struct Counter { int n = 0; void add() { ++n; } };")
    bindwright("build", "m.h", "--python", PYTHON, cwd=tmp_path)
    script = """
        import sys, pytest
        from concurrent.futures import ThreadPoolExecutor
        assert not sys._is_gil_enabled()
        with pytest.warns(RuntimeWarning, match="global interpreter lock"):
            import m
        assert sys._is_gil_enabled()
        counter = m.Counter()
        with ThreadPoolExecutor(4) as pool:
            made = list(pool.map(lambda _: [(counter.add(), m.Counter()) for _ in range(5000)], range(4)))
        assert counter.n == 20000
    """
    python(script, tmp_path / "build", executable=PYTHON)
