"""Small projects for the tests of the tool. Each builds the module `m` in build/."""

import subprocess
import textwrap

from running import python


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(textwrap.dedent(text))


def library(folder, name, source, *flags, compiler="c++"):
    """Compile a shared library, or an archive if the name ends in .a."""
    (folder / name).parent.mkdir(parents=True, exist_ok=True)
    output = ["-c", "-o", "member.o"] if name.endswith(".a") else ["-shared", "-o", name]
    command = [compiler, "-std=c++17", "-fPIC", "-xc++", "-", *output, *flags]
    subprocess.run(command, input=source, text=True, cwd=folder, check=True)
    if name.endswith(".a"):
        subprocess.run(["ar", "rcs", name, "member.o"], cwd=folder, check=True)


def value(folder, expression="m.value()"):
    return python(f"import m; print({expression})", folder / "build").strip()
