"""The C++ compiler, and the Python that a module is built for."""

import json
import os
import re
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

from msgspec import Struct

from bindwright.errors import BindwrightError
from bindwright.fingerprints import stamp
from bindwright.processes import run

_CURE = "Install a C++17 compiler (g++ or clang++), or name one with CXX. Check CXXFLAGS too."
_ASK_PYTHON = "import json, sysconfig as s; print(json.dumps([s.get_path('include'), s.get_config_var('EXT_SUFFIX')]))"


class Toolchain(Struct, frozen=True):
    compiler: tuple[str, ...]
    launcher: tuple[str, ...]
    flags: tuple[str, ...]
    link_flags: tuple[str, ...]
    identity: str
    is_clang: bool
    system_includes: tuple[Path, ...]  # less the compiler's own, whose intrinsics libclang rejects
    python_include: str
    extension_suffix: str

    @property
    def standard_library(self) -> str:
        found = (re.search(r"/c\+\+/([\w.]+)$", str(folder)) for folder in self.system_includes)
        return next((f"c++/{match[1]}" for match in found if match), "unknown")


def _words(variable: str, default: str = "") -> tuple[str, ...]:
    try:
        return tuple(shlex.split(os.environ.get(variable) or default))
    except ValueError as error:
        raise BindwrightError(f"{variable} cannot be split into words: {error}", "Balance its quotes.") from error


def find_toolchain(python: str) -> Toolchain:
    compiler, flags = _words("CXX", "c++"), _words("CXXFLAGS")
    report = run([*compiler, *flags, "-E", "-x", "c++", "-v", os.devnull], "the compiler does not work", _CURE)
    listed = report.partition("#include <...> search starts here:")[2].partition("End of search list.")[0]
    folders = [Path(os.path.normpath(line.strip())) for line in listed.strip().splitlines()]
    version = next((line for line in report.splitlines() if " version " in line), "")
    include, suffix = _python(python)
    return Toolchain(
        compiler=compiler,
        launcher=_words("CXX_LAUNCHER"),
        flags=flags,
        link_flags=_words("LDFLAGS"),
        identity=f"{compiler} {version} {stamp(shutil.which(compiler[-1]) or '')}",
        is_clang="clang" in version,
        system_includes=tuple(f for f in folders if not (f / "stdarg.h").exists() and f.name != "include-fixed"),
        python_include=include,
        extension_suffix=suffix,
    )


def _python(python: str) -> tuple[str, str]:
    if python == sys.executable:
        return sysconfig.get_path("include"), sysconfig.get_config_var("EXT_SUFFIX")
    answer = run([python, "-c", _ASK_PYTHON], f"{python} does not run", "Give --python a Python 3.11 or later.")
    include, suffix = json.loads(answer.splitlines()[-1])
    return include, suffix
