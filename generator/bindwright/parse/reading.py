"""Reads a project's headers: as C++, or as C if they prove to be written for C alone."""

import os
import time
from collections.abc import Callable, Container, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from bindwright.errors import BindwrightError
from bindwright.fingerprints import digest, stamp
from bindwright.library.command_line import for_libclang, searched_folders
from bindwright.model import Function, Unit
from bindwright.parse.agreement import disagreements, gcc_version_flags
from bindwright.parse.files import Headers
from bindwright.parse.frontend import Frontend
from bindwright.processes import attempt
from bindwright.project import Project

_STANDARDS = ("17", "20", "2b")  # older compilers know C++23 only by that name


def read_as_the_compiler_does(
    project: Project, symbols: Container[str], umbrella: Callable[[bool], str], scratch: Path
) -> tuple[Frontend, Unit, list[str]]:
    """Read the headers, and return with them a warning if the compiler still sees another program."""
    frontend, unit = _read_in_a_standard_that_will_do(project, symbols, umbrella, scratch)
    different = disagreements(project, frontend, unit, scratch)
    # GCC's version invites headers to use what clang may lack, so it is given only where it helps.
    if different and (flags := gcc_version_flags(project)):
        (again := scratch / "as-gcc").mkdir()
        with suppress(BindwrightError):
            second = read_headers(project, symbols, umbrella, again, flags)
            if len(left := disagreements(project, *second, again)) < len(different):
                (frontend, unit), different = second, left
    if not different:
        return frontend, unit, []
    names = ", ".join(different[:5]) + (f" and {len(different) - 5} more" if different[5:] else "")
    cause = (
        f"libclang and the compiler disagree on the size, offset or value of {names}, so Python may see them wrongly"
    )
    return frontend, unit, [f"{cause}. Skip them with a rule, or build with CXX=clang++."]


def _read_in_a_standard_that_will_do(
    project: Project, symbols: Container[str], umbrella: Callable[[bool], str], scratch: Path
) -> tuple[Frontend, Unit]:
    """With no --std, headers that need a later standard get it, and the project keeps that for compiling."""
    try:
        return read_headers(project, symbols, umbrella, scratch)
    except BindwrightError as error:
        asked = project.std
        dialect, _, version = asked.partition("++")
        may_be_too_old = not project.options.std and version in _STANDARDS and "file not found" not in error.cause
        for later in _STANDARDS[_STANDARDS.index(version) + 1 :] if may_be_too_old else ():
            project.std = f"{dialect}++{later}"
            with suppress(BindwrightError):
                return read_headers(project, symbols, umbrella, scratch)
        project.std = asked
        raise


def read_headers(
    project: Project, symbols: Container[str], umbrella: Callable[[bool], str], scratch: Path, flags: Sequence[str] = ()
) -> tuple[Frontend, Unit]:
    """`umbrella` gives the source that includes them all, inside `extern "C"` if its argument is true."""
    started = time.time_ns()

    def state_of(files: Sequence[str]) -> str:
        places = sorted({*files, *project.places_looked_in(files)})
        found = [path for path in places if os.path.exists(path) and not Path(path).is_relative_to(scratch)]
        # If a file was saved while it was being read, this run's answers hold for no other.
        was_saved = any(os.stat(path).st_ctime_ns >= started for path in found)
        return digest([was_saved and started, *found, *map(stamp, found)])

    def parse(is_c: bool) -> tuple[Frontend, Unit]:
        roots = [*project.include_dirs, *project.header_folders, *searched_folders(project.toolchain.line.flags)]
        headers = Headers(roots, project.toolchain.system_includes)
        frontend = Frontend([*flags, *_clang_arguments(project)], headers, scratch, state_of)
        return frontend, frontend.read(umbrella(is_c), project.preset.scope, partial(_compiles, project))

    may_be_c = all(header.endswith(".h") for header in project.headers)
    try:
        frontend, unit = parse(is_c=False)
    except BindwrightError as error:
        if not may_be_c or "file not found" in error.cause:
            raise
        try:
            return parse(is_c=True)
        except BindwrightError:
            raise error from None
    if not (may_be_c and _is_exported_unmangled(unit, symbols)):
        return frontend, unit
    try:
        return parse(is_c=True)
    except BindwrightError:
        return parse(is_c=False)


def _compiles(project: Project, source: Path) -> bool:
    flags = [*project.preprocessor_flags, *project.last_resort_flags, *project.toolchain.flags]
    status, _ = attempt([*project.toolchain.compiler, *flags, "-fsyntax-only", "-x", "c++", source], "Check CXX.")
    return not status


def _is_exported_unmangled(unit: Unit, symbols: Container[str]) -> bool:
    mangled = [d for d in unit.declarations if isinstance(d, Function) and d.symbol.startswith("_Z")]
    none_links = all(not function.scope and function.symbol not in symbols for function in mangled)
    return none_links and any(function.name in symbols for function in mangled)


def _clang_arguments(project: Project) -> list[str]:
    toolchain = project.toolchain
    given = [*project.preprocessor_flags, *toolchain.line.flags]
    early = [flag for flag in given if not flag.startswith("-idirafter")]
    arguments = ["-nostdlibinc", "-nostdinc++", *for_libclang(early)]
    # libc++ asks clang to print `basic_string<wchar_t>` as `wstring`, which would hide a template's arguments.
    arguments.append("-D__preferred_name__(name)=__bindwright_ignored__")
    # The C++ library's folders come before libclang's built-in headers, and the C library's after.
    ahead = searched_folders(toolchain.line.flags, ["-isystem"])
    for folder in toolchain.system_includes:
        arguments += ["-isystem" if "c++" in folder.parts or folder in ahead else "-idirafter", str(folder)]
    arguments += [flag for flag in given if flag not in early]
    if "-fopenmp" in given:  # omp.h comes with the compiler
        arguments += [f"-idirafter{folder}" for folder in toolchain.own_includes]
    return [*arguments, *project.last_resort_flags]
