"""Turns a preset's libraries into the flags that compile and link against them."""

import glob
import json
import os
import re
from pathlib import Path, PurePath

from msgspec import Struct

from bindwright.errors import BindwrightError
from bindwright.library import system
from bindwright.library.command_line import CommandLine, link_arguments, read_command_line, searched_folders
from bindwright.library.pkg_config import ask_pkg_config
from bindwright.preset.loading import Preset
from bindwright.preset.schema import Library, as_list
from bindwright.progress import Progress


class WheelLibraries(Struct, frozen=True):
    """Shared libraries that a Python distribution ships, which a module has to find again at import."""

    distribution: str
    version: str
    folder: str
    files: list[str]


class Flags(Struct):
    include_dirs: list[Path] = []
    compile: list[str] = []  # other than -I, each as one word
    standard: str | None = None  # the one that the library is compiled with, if a command line names it
    system: dict[str, str] = {}  # as in a `CommandLine`
    left_out: list[str] = []  # flags that may matter, and that cannot be passed on
    lib_dirs: list[Path] = []
    link: list[str] = []
    sources: list[Path] = []
    read: list[Path] = []  # source files that are evidence, and are not compiled
    wheels: list[WheelLibraries] = []

    @property
    def link_arguments(self) -> list[str]:
        return system.library_arguments(self.lib_dirs, self.link)

    def add(self, line: CommandLine) -> None:
        self.include_dirs += searched_folders(line.flags, ["-I"])
        self.compile += [flag for flag in line.flags if not flag.startswith("-I")]
        self.link += [flag for flag in line.flags if flag == "-fopenmp"]
        self.standard = line.standard or self.standard
        self.system |= line.system
        self.left_out += line.unknown


def resolve(preset: Preset, progress: Progress) -> Flags:
    flags = Flags(compile=[f"-D{define}" for define in preset.defines])
    for library, folder in preset.libraries:
        _add_library(flags, library, folder, progress)
    for source in flags.sources:
        if not source.is_file():
            raise BindwrightError("no such source file", "Correct `sources`.", str(source))
    return flags


def _add_library(flags: Flags, library: Library, base: Path, progress: Progress) -> None:
    include_dirs, lib_dirs, link = library.include_dirs, library.lib_dirs, library.link
    distribution = None
    if library.pypi:
        from bindwright.library.fetching import from_pypi

        base, distribution = from_pypi(library.pypi, progress)
    elif library.conda:
        from bindwright.library.fetching import from_conda

        base = from_conda(as_list(library.conda), progress)
        include_dirs, lib_dirs = [*include_dirs, "include"], [*lib_dirs, "lib"]
        link = link or _conda_libraries(base, as_list(library.conda))
    for name in as_list(library.pkg_config):
        _add_pkg_config(flags, name)
    flags.include_dirs += [base / folder for folder in include_dirs]
    flags.lib_dirs += [base / folder for folder in lib_dirs]
    flags.sources += [path for source in library.sources for path in _expand(base, source)]
    flags.read += [path for pattern in library.read for path in _files_to_read(base, pattern)]
    linked = [argument for name in link for argument in _find_library(name, base, flags.lib_dirs)]
    flags.link += linked
    if distribution and linked:
        files = [os.path.relpath(path, base) for path in linked if Path(path).is_relative_to(base)]
        flags.wheels.append(WheelLibraries(distribution.name, distribution.version, str(base), files))


def _expand(base: Path, pattern: str) -> list[Path]:
    is_glob = "*" in pattern and not os.path.isabs(pattern)
    return (sorted(base.glob(pattern)) if is_glob else []) or [base / pattern]


def _files_to_read(base: Path, pattern: str) -> list[Path]:
    names = [pattern] if (base / pattern).is_file() else sorted(glob.glob(pattern, root_dir=base, recursive=True))
    found = [base / name for name in names if (base / name).is_file()]
    if not found:
        raise BindwrightError("no such source file to read", "Correct `read` or --read.", str(base / pattern))
    return found


def _find_library(name: str, base: Path, folders: list[Path]) -> list[str]:
    """Name a library by its path where possible: -L would also offer its folder's own libstdc++."""
    if "/" in name:
        return [str(base / name)]
    is_file = system.is_library_name(name)
    for folder in folders:
        for pattern in [name.lstrip(":")] if is_file else system.file_names(name):
            if found := sorted(folder.glob(pattern)):
                return list(map(str, found))
    return [f"-l:{name.lstrip(':')}" if is_file else f"-l{name}"]


def _conda_libraries(prefix: Path, specs: list[str]) -> list[str]:
    """Return the libraries that the named packages themselves install."""
    names = {re.split(r"[^\w.-]", spec)[0] for spec in specs}
    records = (json.loads(path.read_bytes()) for path in sorted(prefix.glob("conda-meta/*.json")))
    files = [file for record in records if record["name"] in names for file in record["files"]]
    kinds = ([file for file in files if PurePath("/", file).match(f"/lib/{name}")] for name in system.file_names("*"))
    return next(filter(None, kinds), [])


def _add_pkg_config(flags: Flags, name: str) -> None:
    flags.add(read_command_line(ask_pkg_config(name, "--cflags"), Path.cwd()))
    words = ask_pkg_config(name, "--libs")
    folders = [Path(word[2:]).absolute() for word in words if word.startswith("-L")]
    if _names_an_archive(name, words, folders):
        # An archive does not record the libraries that it needs, as a shared library does.
        words = ask_pkg_config(name, "--libs", "--static")
    flags.lib_dirs += [Path(word[2:]).absolute() for word in words if word.startswith("-L")]
    flags.link += link_arguments(words, Path.cwd())


def _names_an_archive(package: str, words: list[str], folders: list[Path]) -> bool:
    # pkg-config leaves out the -L of a system folder.
    folders = [*folders, *map(Path, ask_pkg_config(package, "--variable=libdir"))]
    named = [path for word in words if word.startswith("-l") for path in _find_library(word[2:], Path(), folders)]
    return any(map(system.is_archive_name, (*words, *named)))
