"""What each library's own documentation opens with, put into Python line by line.

A folder in tutorials/ has a check.py and a library.txt. The lines of that are the library's Debian packages, the
arguments to `bindwright build`, and the word "slow" if the build takes more than 20 CPU seconds. Only a folder with a
bindwright.toml has rules. If there is a native.c or a native.cc, check.py has to print what that program prints.
"""

import shlex
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from running import bindwright, python


def tutorials():
    for file in sorted(Path(__file__).parent.glob("tutorials/*/library.txt")):
        _, arguments, *slow = file.read_text().splitlines()
        mark = pytest.mark.slow if slow else pytest.mark.system
        yield pytest.param(file.parent, shlex.split(arguments), id=file.parent.name, marks=mark)


def native_output(source, arguments, folder):
    flags = []
    for option, value in pairwise(arguments):
        if option == "--pkg-config":
            flags += shlex.split(subprocess.check_output(["pkg-config", "--cflags", "--libs", value], text=True))
        elif option in ("-l", "-I", "-D"):
            flags.append(option + value)
    compiler = ["cc"] if source.suffix == ".c" else ["c++", "-std=c++17"]
    subprocess.run([*compiler, source, *flags, "-lm", "-o", folder / "native"], check=True)
    return subprocess.check_output([folder / "native"], text=True)


@pytest.mark.parametrize(("folder", "arguments"), list(tutorials()))
def test_tutorial(folder, arguments, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    bindwright("build", *([folder] if (folder / "bindwright.toml").exists() else arguments), "--out", tmp_path)
    # Unbuffered, what the library itself prints keeps its place among the script's lines.
    printed = python(folder / "check.py", tmp_path, env={"PYTHONUNBUFFERED": "1"})
    for source in folder.glob("native.c*"):
        assert printed == native_output(source, arguments, tmp_path)
