"""bindwright works wherever it is installed, and from a script."""

import os
from importlib.util import find_spec
from pathlib import Path

import pytest
from bindwright.library.fetching import fetch_wheel
from bindwright.progress import Progress
from projects import value, write
from running import bindwright, python, report

ONE = "#include <cstddef>\ninline int one() { return 1; }\n"


def with_path(folder):
    return {"PYTHONPATH": os.pathsep.join(filter(None, [str(folder), os.environ.get("PYTHONPATH")]))}


def test_another_clang_package_comes_first(tmp_path):
    write(tmp_path, {"src/m.h": ONE, "site/clang/__init__.py": "", "site/clang/cindex.py": "raise ImportError"})
    assert "1 declarations bound" in bindwright("generate", "src/m.h", cwd=tmp_path, env=with_path(tmp_path / "site"))


@pytest.mark.system
def test_beside_the_libclang_wheel_that_tensorflow_needs(tmp_path):
    write(tmp_path, {"m.h": '#include <string>\ninline std::string value() { return "ok"; }'})
    bindwright("build", "m.h", cwd=tmp_path, env=with_path(fetch_wheel("libclang==18.1.1", Progress())))
    assert value(tmp_path) == "ok"


def test_libclangs_own_headers_are_below_the_librarys(tmp_path):
    write(tmp_path, {"m.h": ONE})
    resource = Path(find_spec("clang").origin).parent / "native" / "resource" / "include"
    copies = {f".venv/include/{path.name}": path.read_text() for path in resource.glob("*stddef*.h")}
    write(tmp_path, copies)
    bindwright("generate", "m.h", cwd=tmp_path, env={"LIBCLANG_RESOURCE_DIR_PATH": str(tmp_path / ".venv")})
    assert [row["name"] for row in report(tmp_path / "generated", "m")] == ["one"]


def test_names_and_paths_that_cannot_work(tmp_path):
    latin = os.fsdecode(b"caf\xe9/m.h")
    write(tmp_path, {"time.h": ONE, "queue.h": ONE, latin: ONE})
    assert "built into Python" in bindwright("generate", "time.h", cwd=tmp_path, status=1)
    assert "one hides the other" in bindwright("generate", "queue.h", cwd=tmp_path)
    assert "UTF-8" in bindwright("generate", latin, cwd=tmp_path, status=1)
    assert "is not a Python" in bindwright("generate", "queue.h", "--python", "true", cwd=tmp_path, status=1)


def test_load(tmp_path):
    write(tmp_path, {"m.h": ONE})
    script = f"""
        import pathlib, bindwright, pytest
        header = pathlib.Path({str(tmp_path / "m.h")!r})
        m = bindwright.load(header)
        assert m.one() == 1 and bindwright.load(header) is m
        header.write_text("inline int one() {{ return 2; }}")
        with pytest.raises(bindwright.BindwrightError, match="Restart Python"):
            bindwright.load(header)
        assert bindwright.load(header, bindwright.Options(module="m2")).one() == 2
        with pytest.raises(bindwright.BindwrightError, match="imported already"):
            bindwright.load(header, bindwright.Options(module="pytest"))
    """
    python(script, os.environ.get("PYTHONPATH", tmp_path))


def test_a_module_with_debug_containers_imports_beside_one_without(tmp_path):
    write(tmp_path, {"a.h": "struct A { int n = 1; };", "b.h": "struct B { int n = 2; };"})
    bindwright("build", "a.h", cwd=tmp_path)
    bindwright("build", "b.h", "-D", "_GLIBCXX_DEBUG", cwd=tmp_path)
    python("import a, b; assert (a.A().n, b.B().n) == (1, 2)", tmp_path / "build")
