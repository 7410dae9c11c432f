"""The compiler's flags for shards, the runtime and a library's own sources."""

import os

import pybind11

from bindwright.errors import BindwrightError
from bindwright.project import Project

COMMON_FLAGS = (
    "-fPIC",
    "-fvisibility=hidden",
    "-fvisibility-inlines-hidden",
    "-ffunction-sections",
    "-fdata-sections",
    "-fno-plt",
    "-pipe",
)


def python_includes(project: Project) -> list[str]:
    folder = project.toolchain.python_include
    if not os.path.isfile(os.path.join(folder, "Python.h")):
        raise BindwrightError(
            f"Python.h is not in {folder}", "Install Python's development package, such as python3-dev."
        )
    return ["-isystem", folder, "-isystem", pybind11.get_include()]


def pybind11_flags(project: Project) -> list[str]:
    """libstdc++'s debug mode changes the layout of what pybind11's modules share, so that needs another name."""
    defined = (flag.partition("=")[0] for flag in (*project.flags.compile, *project.toolchain.line.flags))
    return ['-DPYBIND11_STDLIB="_glibcxx_debug"'] if "-D_GLIBCXX_DEBUG" in defined else []


def compile_command(project: Project) -> list[str]:
    toolchain = project.toolchain
    searching = [*project.preprocessor_flags, *project.last_resort_flags]
    # Warnings about a library's headers are not for its user to act on.
    return [*toolchain.compiler, "-O2", "-w", *COMMON_FLAGS, *pybind11_flags(project), *searching, *toolchain.flags]
