"""The C++ compiler, and the Python that a module is built for."""

import json
import os
import re
import shlex
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from bindwright.errors import BindwrightError
from bindwright.fingerprints import stamp
from bindwright.library.command_line import CommandLine, for_any_folder, read_command_line
from bindwright.processes import attempt, gist, run

_CURE = "Install a C++17 compiler (g++ or clang++), or name one with CXX. Check CXXFLAGS too."
_OLDEST_MINOR_VERSION = 11
_ASK_PYTHON = "import json, sysconfig as s; print(json.dumps([s.get_path('include'), s.get_config_var('EXT_SUFFIX')]))"


class Toolchain(Struct, frozen=True):
    compiler: tuple[str, ...]
    launcher: tuple[str, ...]
    flags: tuple[str, ...]  # those with which the library chooses its system, then CXXFLAGS less the standard
    line: CommandLine  # what CXX and CXXFLAGS mean for a header
    link_flags: tuple[str, ...]
    identity: str
    is_clang: bool
    system_includes: tuple[Path, ...]  # less the compiler's own, whose intrinsics libclang rejects
    own_includes: tuple[Path, ...]
    python: str
    python_include: str
    extension_suffix: str

    @property
    def linker(self) -> tuple[str, ...]:
        """The command that finds the same system libraries as the module's link does."""
        return (*self.compiler, *self.line.system.values())

    @property
    def standard_library(self) -> str:
        found = (re.search(r"/c\+\+/([\w.]+)$", str(folder)) for folder in self.system_includes)
        return next((f"c++/{match[1]}" for match in found if match), "unknown")

    @property
    def uses_libcxx(self) -> bool:
        return self.standard_library == "c++/v1"


def _words(variable: str, default: str = "") -> tuple[str, ...]:
    try:
        return tuple(shlex.split(os.environ.get(variable) or default))
    except ValueError as error:
        raise BindwrightError(f"{variable} cannot be split into words: {error}", "Balance its quotes.") from error


def find_toolchain(python: str, librarys_system: Mapping[str, str]) -> Toolchain:
    """`librarys_system` has the library's own -stdlib= and --sysroot, which CXX and CXXFLAGS override."""
    compiler, flags = _words("CXX", "c++"), _words("CXXFLAGS")
    line = read_command_line([*compiler[1:], *flags], Path.cwd())
    adopted = _adopted(compiler, {kind: flag for kind, flag in librarys_system.items() if kind not in line.system})
    line.system |= adopted
    flags = (*adopted.values(), *for_any_folder(flags, Path.cwd()))
    # The compiler would list the folder of an -I among the system's, and it is searched before those.
    asked = [flag for flag in flags if not flag.startswith(("-I", "-include", "-imacros"))]
    report = run([*compiler, *asked, "-E", "-x", "c++", "-v", os.devnull], "the compiler does not work", _CURE)
    listed = report.partition("#include <...> search starts here:")[2].partition("End of search list.")[0]
    folders = [Path(os.path.abspath(row.strip())) for row in listed.strip().splitlines()]
    own = [folder for folder in folders if (folder / "stdarg.h").exists() or folder.name == "include-fixed"]
    version = next((row for row in report.splitlines() if " version " in row), "")
    include, suffix = _python(python)
    return Toolchain(
        compiler=compiler,
        launcher=_words("CXX_LAUNCHER"),
        flags=flags,
        line=line,
        link_flags=_words("LDFLAGS"),
        identity=f"{compiler} {version} {stamp(shutil.which(compiler[-1]) or '')}",
        is_clang="clang" in version,
        system_includes=tuple(folder for folder in folders if folder not in own),
        own_includes=tuple(own),
        python=python,
        python_include=include,
        extension_suffix=suffix,
    )


def _adopted(compiler: tuple[str, ...], wanted: Mapping[str, str]) -> dict[str, str]:
    """Return those of the library's choices that the compiler has to be told."""
    adopted = {}
    for kind, flag in wanted.items():
        status, output = attempt([*compiler, flag, "-E", "-x", "c++", os.devnull], _CURE)
        if not status:
            adopted[kind] = flag
        elif flag != "-stdlib=libstdc++":  # which GCC uses in any case, though most builds of it refuse the flag
            cause = f"the library is compiled with {flag}, which {shlex.join(compiler)} refuses: {gist(output)}"
            raise BindwrightError(cause, "Name the library's own compiler with CXX, as in CXX=clang++.")
    return adopted


def _python(python: str) -> tuple[str, str]:
    include, suffix = _ask_python(python)
    version = re.match(r"\.cpython-3(\d+)", suffix or "")
    if not version or int(version[1]) < _OLDEST_MINOR_VERSION:
        raise BindwrightError(
            f"modules need CPython 3.11 or later, and {python} is not that", "Name one with --python."
        )
    return include, suffix


def _ask_python(python: str) -> tuple[str, str]:
    if python == sys.executable:
        return sysconfig.get_path("include"), sysconfig.get_config_var("EXT_SUFFIX")
    cure = "Give --python a Python 3.11 or later."
    answer = run([python, "-c", _ASK_PYTHON], f"{python} does not run", cure)
    try:
        include, suffix = json.loads(answer.splitlines()[-1])
    except (IndexError, ValueError, TypeError) as error:
        raise BindwrightError(f"{python} is not a Python", cure) from error
    return include, suffix
