"""Bad input gives its place, cause and cure, and leaves the last good output whole."""

import os
import resource
import subprocess
import sys

import pytest
from running import bindwright, python

GOOD = 'module = "m"\nheaders = ["m.h"]\n'


@pytest.fixture
def project(tmp_path):
    (tmp_path / "m.h").write_text("inline int one() { return 1; }\n")
    (tmp_path / "bindwright.toml").write_text(GOOD)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    ("file", "text", "expected"),
    [
        ("m.h", "\nint broken(;\n", ["m.h:2", "Fix the header"]),
        ("m.h", '#include "gone.h"\n', ["m.h:1", "'gone.h' file not found", "-I"]),
        ("m.h", "int nowhere();\n", ["nothing could be bound", "no library exports", "-l"]),
        ("m.h", "\n", ["nothing to bind"]),
        ("m.h", f"int n = {'-' * 300_000}1;\n", ["libclang crashed"]),
        (
            "bindwright.toml",
            GOOD + '\n[[rule]]\nmatch = "one"\nskipp = true\n',
            ["bindwright.toml:6", "Did you mean skip"],
        ),
        ("bindwright.toml", GOOD + '[[rule]]\nmatch = "one"\nskip = "yes"\n', ["bindwright.toml:5", "Expected `bool"]),
        ("bindwright.toml", GOOD + '[[rule]]\nmatch = "one"\nresult.by = "copy"\n', ["bindwright.toml:5", "'copy'"]),
        (
            "bindwright.toml",
            GOOD + '[[rule]]\nmatch = "one"\nresult.cast = "nope"\n',
            ["bindwright.toml:3", "no C++ type"],
        ),
        ("bindwright.toml", GOOD + '[[rule]]\nmatch = "{a}::{a}"\n', ["bindwright.toml:3", "pattern"]),
        ("bindwright.toml", GOOD + "std = \n", ["bindwright.toml:3", "not valid TOML"]),
        ("bindwright.toml", GOOD + 'inherit = "."\n', ["inherit from each other"]),
        ("bindwright.toml", GOOD + 'inherit = "nope"\n', ["bindwright.toml:3", "no preset"]),
        ("bindwright.toml", GOOD + 'python = ["nope.py"]\n', ["nope.py", "No such file"]),
        ("bindwright.toml", GOOD + 'library.link = ["nope"]\n', ["cannot find -lnope", "-L"]),
        ("bindwright.toml", GOOD + 'library.pkg_config = "nope"\n', ["pkg-config"]),
        ("bindwright.toml", GOOD.replace('"m"', '"my-module"'), ["not a valid module name"]),
        ("bindwright.toml", GOOD.replace("m.h", "gone.h"), ["'gone.h' file not found"]),
    ],
    ids=lambda value: value[-1] if isinstance(value, list) else "",
)
def test_bad_file(project, file, text, expected):
    bindwright("generate", project, "--out", project / "out")
    before = contents(project / "out")
    (project / file).write_text(text)
    output = bindwright("generate", project, "--out", project / "out", status=1)
    assert all(part in output for part in expected), output
    assert contents(project / "out") == before


def test_bad_command_line(project):
    assert "Did you mean m.h" in bindwright("build", "n.h", cwd=project, status=1)
    assert "CXX" in bindwright("build", "m.h", cwd=project, env={"CXX": "no-such-compiler"}, status=1)
    assert "Did you mean one" in bindwright("build", "m.h", "--only", "onne", cwd=project, status=1)
    assert "skip = true" in bindwright("init", "m.h", "--only", "one", cwd=project, status=1)
    assert "Usage" in bindwright("build", status=2)


def test_no_network(project):
    (project / "bindwright.toml").write_text(GOOD + 'library.pypi = "absent==1.0"\n')
    output = bindwright("build", project, env={"PIP_NO_INDEX": "1"}, status=1)
    assert "cannot fetch absent==1.0" in output and "network" in output


def test_another_libclang(project):
    output = bindwright("generate", project, cwd=project, env={"LIBCLANG_LIBRARY_FILE": "libm.so.6"}, status=1)
    assert "force-reinstall libclang-ng" in output


def test_no_room_to_write(project):
    bindwright("build", ".", cwd=project)
    (project / "m.h").write_text("inline int one() { return 2; }\n")
    done = subprocess.run(
        [sys.executable, "-m", "bindwright", "build", "."],
        cwd=project,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (20_000, 20_000)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "disk space" in done.stderr and "Traceback" not in done.stderr, done.stderr
    python("import m; assert m.one() == 1", project / "build")


def test_strict_explain_and_unmatched_rules(project):
    (project / "m.h").write_text("inline int one() { return 1; }\ninline int many(int, ...) { return 0; }\n")
    assert "m.h:2: many(int, ...)" in bindwright("generate", ".", "--strict", cwd=project, status=1)
    assert "to bind it: a rule that lists the types" in bindwright("explain", ".", "many", cwd=project)
    (project / "bindwright.toml").write_text(GOOD + '[[rule]]\nmatch = ["many", "onne"]\nskip = true\n')
    assert "bindwright.toml:3: 'onne' matches nothing. Did you mean one" in bindwright(
        "generate", ".", "--strict", cwd=project
    )
    assert "rules: bindwright.toml:3" in bindwright("explain", ".", "many", cwd=project)
    assert "bound as m.one() -> int" in bindwright("explain", ".", "one", cwd=project)


def test_files_of_others_are_left_alone(project):
    package = project / "build" / "m"
    package.mkdir(parents=True)
    (package / "__init__.py").write_text("mine")
    (package / "notes.txt").write_text("mine too")
    assert "will not overwrite" in bindwright("build", ".", cwd=project, status=1)
    assert (
        sorted(os.listdir(package)) == ["__init__.py", "notes.txt"] and (package / "__init__.py").read_text() == "mine"
    )
    (package / "__init__.py").unlink()
    bindwright("build", ".", cwd=project)
    assert "holds a built module" in bindwright("generate", ".", "--out", "build", cwd=project, status=1)
    python("import m; assert m.one() == 1", project / "build")
    assert (package / "notes.txt").read_text() == "mine too"
