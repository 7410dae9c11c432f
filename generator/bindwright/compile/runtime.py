"""Compiles the runtime, once for each toolchain and Python."""

from pathlib import Path

import pybind11
from filelock import FileLock

from bindwright import resources
from bindwright.compile.commands import COMMON_FLAGS, python_includes
from bindwright.compile.ninja import NinjaFile, failure
from bindwright.fingerprints import digest
from bindwright.progress import Progress
from bindwright.project import Project

# The rest of the runtime runs once, or rarely, and is compiled for size.
_HOT = {"call", "overloads", "interop", "object", "lifetime", "cast", "load", "load_container", "callback"}


def compiled_runtime(project: Project, progress: Progress) -> Path:
    toolchain = project.toolchain
    abi = [
        flag
        for flag in project.flags.compile
        if flag.startswith(("-D_GLIBCXX", "-D_LIBCPP")) and flag != "-D_GLIBCXX_USE_CXX11_ABI=1"
    ]
    flags = ["-std=c++17", "-DNDEBUG", *COMMON_FLAGS, *abi]
    files = sorted(path for folder in ("src", "include/bindwright") for path in (resources.RUNTIME / folder).iterdir())
    identity = [
        toolchain.identity,
        toolchain.python_include,
        toolchain.extension_suffix,
        pybind11.__version__,
        *flags,
        *toolchain.flags,
    ]
    folder = (
        resources.cache_folder() / "runtime" / digest([*identity, *sorted(_HOT), *(path.read_text() for path in files)])
    )
    finished = folder / "runtime.o"
    with FileLock(f"{folder}.lock"):
        if finished.exists():
            return finished
        progress.step("Compiling the runtime, once for this toolchain")
        build = NinjaFile(folder)
        sources = sorted((path for path in files if path.suffix == ".cc"), key=lambda path: path.stem != "interop")
        includes = [f"-I{resources.RUNTIME / 'include'}", *python_includes(project)]
        for source in sources:
            command = [
                *toolchain.launcher,
                *toolchain.compiler,
                "-O2" if source.stem in _HOT else "-Os",
                *flags,
                *includes,
                *toolchain.flags,
                "-c",
            ]
            build.compile(source, f"{source.stem}.o", command, "")
        build.link(
            [f"{source.stem}.o" for source in sources], "linked.o", [*toolchain.compiler, "-r", "-nostdlib"], [], ""
        )
        if output := build.run(project.options.jobs, progress, "Compiling the runtime"):
            raise failure(
                "the runtime does not compile", output, "It needs g++ 9 or clang++ 10 at least. Check CXXFLAGS."
            )
        (folder / "linked.o").replace(finished)
    return finished
