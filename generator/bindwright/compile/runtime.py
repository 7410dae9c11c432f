"""Compiles the runtime, once for each toolchain and Python."""

import re
from pathlib import Path

import pybind11
from filelock import FileLock

from bindwright import resources
from bindwright.compile.commands import COMMON_FLAGS, python_includes
from bindwright.compile.ninja import NinjaFile, failure
from bindwright.fingerprints import digest
from bindwright.output import write_if_changed
from bindwright.progress import Progress
from bindwright.project import Project

# These run once, or rarely, and are compiled for size.
_COLD = {"errors", "function", "interop_classes", "pointer", "python", "registry", "scopes", "signature", "views"}
_CURE = "It needs g++ 9 or clang++ 10 at least. Check CXXFLAGS."


def compiled_runtime(project: Project, progress: Progress) -> Path:
    toolchain = project.toolchain
    abi = [flag for flag in project.flags.compile if re.match("-D_(GLIBCXX(?!_USE_CXX11_ABI=1)|LIBCPP)", flag)]
    flags = ["-std=c++17", "-DNDEBUG", *COMMON_FLAGS, *abi, *toolchain.flags]
    files = sorted(path for folder in ("src", "include/bindwright") for path in (resources.RUNTIME / folder).iterdir())
    identity = [toolchain.identity, toolchain.python_include, toolchain.extension_suffix, pybind11.__version__]
    key = digest([*identity, *flags, *sorted(_COLD), *(path.read_text() for path in files)])
    finished = resources.cache_folder() / "runtime" / key / "runtime.o"
    with FileLock(f"{finished.parent}.lock"):
        if not finished.exists():
            progress.step("Compiling the runtime, once for this toolchain")
            build = _ninja_file(project, finished.parent, [path for path in files if path.suffix == ".cc"], flags)
            if output := build.run(project.options.jobs, progress, "Compiling the runtime"):
                raise failure("the runtime does not compile", output, _CURE)
            finished.with_name("linked.o").replace(finished)
    return finished


def _ninja_file(project: Project, folder: Path, sources: list[Path], flags: list[str]) -> NinjaFile:
    """The sources are compiled as two units, which reads pybind11 only twice and inlines across files."""
    toolchain, build = project.toolchain, NinjaFile(folder)
    includes = [f"-I{resources.RUNTIME / 'include'}", f"-iquote{resources.RUNTIME / 'src'}", *python_includes(project)]
    for unit, level in (("hot", "-O2"), ("cold", "-Os")):
        lines = (f'#include "{path.name}"\n' for path in sources if (path.stem in _COLD) == (unit == "cold"))
        write_if_changed(folder / f"{unit}.cc", "".join(lines).encode())
        build.compile(
            f"{unit}.cc", f"{unit}.o", [*toolchain.launcher, *toolchain.compiler, level, *flags, *includes, "-c"], ""
        )
    build.link(["cold.o", "hot.o"], "linked.o", [*toolchain.compiler, "-r", "-nostdlib"], [], "")
    return build
