"""A target with its library found: all that is needed to read its headers and to compile against them."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from bindwright import resources
from bindwright.errors import BindwrightError
from bindwright.library import includes
from bindwright.library.command_line import for_libclang, link_arguments, read_command_line, searched_folders
from bindwright.library.compile_commands import nearest_command, read_commands
from bindwright.library.flags import resolve
from bindwright.library.standards import choose_standard
from bindwright.library.toolchain import find_toolchain
from bindwright.options import Options
from bindwright.preset.loading import load
from bindwright.processes import require_supported
from bindwright.progress import Progress

_NOT_C_OR_CPP = (".s", ".S", ".asm", ".cu", ".f", ".f90", ".m", ".mm", ".rc")
# An older header is compiled as C++17, in which libc++ has these only if it is asked. libstdc++ always has them.
# A later standard does not get them, as C++23 has a `std::unexpected` of its own.
_REMOVED_FROM_LIBCXX = tuple(
    f"-D_LIBCPP_ENABLE_CXX17_REMOVED_{feature}="
    for feature in ("AUTO_PTR", "BINDERS", "RANDOM_SHUFFLE", "UNARY_BINARY_FUNCTION", "UNEXPECTED_FUNCTIONS")
)


class Project:
    def __init__(self, targets: Sequence[str], options: Options, progress: Progress) -> None:
        require_supported()
        self.options = options
        self.preset = load(targets, options)
        self.flags = resolve(self.preset, progress)
        self._commands = read_commands(Path(options.compile_commands)) if options.compile_commands else []
        if self._commands:
            self.flags.add(nearest_command(self._commands, self.preset).line)
        self.flags.add(read_command_line(options.flags, Path.cwd()))
        self.flags.link += link_arguments(options.link_flags, Path.cwd())
        self.toolchain = find_toolchain(options.python, self.flags.system)
        self.std = choose_standard(options, self.preset, self.toolchain.line.standard, self.flags.standard)
        self.header_folders = list(self.preset.folders)
        self.headers = list(map(self._unambiguous, self._include_names(self.preset.headers)))
        _require_utf8([*self.preprocessor_flags, *self.headers, *self.flags.sources, *self.flags.read])
        self._add_settings_of_first_header()

    @property
    def module(self) -> str:
        return self.preset.module

    @property
    def warnings(self) -> list[str]:
        given = " ".join(("", *self.toolchain.compiler, *self.toolchain.flags, ""))
        left_out = [flag for flag in dict.fromkeys(self.flags.left_out) if f" {flag} " not in given]
        warnings = []
        if left_out:
            cure = "If the headers' meaning depends on one, put it in CXXFLAGS."
            warnings.append(f"these flags of the library are not used: {' '.join(left_out)}. {cure}")
        if self.module in sys.stdlib_module_names:
            cure = "Give another name with --module."
            warnings.append(f"the standard library has a module named {self.module}, and one hides the other. {cure}")
        return warnings

    @property
    def include_dirs(self) -> list[Path]:
        """The library's own include folders of every kind, in the order in which a quoted name is looked for."""
        return searched_folders(
            [*self._library_flags, *self._plain_includes], ["-iquote", "-I", "-isystem", "-idirafter"]
        )

    @property
    def _plain_includes(self) -> list[str]:
        return [f"-I{folder}" for folder in self._not_system(self.flags.include_dirs)]

    @property
    def _library_flags(self) -> list[str]:
        """Naming a system folder again would move it ahead of the C++ library's, whose #include_next needs it."""
        repeated = {f"-isystem{folder}" for folder in self.toolchain.system_includes}
        return [flag for flag in self.flags.compile if flag not in repeated]

    @property
    def preprocessor_flags(self) -> list[str]:
        # The named headers' folders come first, so that no other header of the same name is bound in their place.
        flags = [f"-std={self.std}", *(f"-iquote{folder}" for folder in self.header_folders), *self._library_flags]
        flags += _REMOVED_FROM_LIBCXX if self.toolchain.uses_libcxx and self.std.endswith(("17", "1z")) else ()
        return [*flags, f"-I{resources.RUNTIME / 'include'}", *self._plain_includes]

    @property
    def last_resort_flags(self) -> list[str]:
        """A library often includes its own headers as <name.h> or <folder/name.h>."""
        folders = self._not_system(self.header_folders)
        # A folder that is named here as well would lose its earlier place.
        searched = searched_folders([*self.preprocessor_flags, *self.toolchain.line.flags], ["-I", "-isystem"])
        return [f"-idirafter{path}" for folder in folders for path in (folder, folder.parent) if path not in searched]

    def places_looked_in(self, files: Iterable[str]) -> set[str]:
        """Return the paths at which a new or changed file could change what these files mean."""
        folders = searched_folders([*self.preprocessor_flags, *self.toolchain.line.flags, *self.last_resort_flags])
        return includes.places_looked_in(files, folders, self.toolchain.system_includes)

    @property
    def files_to_read(self) -> dict[Path, list[str]]:
        """The source files whose bodies are evidence, each with the flags that it needs beyond the headers' own."""
        files: dict[Path, list[str]] = {path: [] for path in (*self.flags.sources, *self.flags.read)}
        for command in self._commands:
            with suppress(BindwrightError):  # one that the build has not prepared yet is no evidence
                files[command.source] = for_libclang(command.line.flags)
        return {path: flags for path, flags in files.items() if path.suffix not in _NOT_C_OR_CPP}

    def _add_settings_of_first_header(self) -> None:
        """Generated code includes the standard library before the header does, so its settings become flags."""
        first = _first_found(self.headers[0], [*self.header_folders, *self.include_dirs])
        given = {flag.partition("=")[0] for flag in (*self.flags.compile, *self.toolchain.line.flags)}
        settings = includes.standard_library_settings(first) if first else ()
        self.flags.compile += [flag for flag in settings if flag.partition("=")[0] not in given]

    def _unambiguous(self, name: str) -> str:
        """GCC searches a header's own folder last, so an `error.h` is named with that folder, or glibc's is found."""
        folder = next((folder for folder in self._not_system(self.header_folders) if (folder / name).is_file()), None)
        other = _first_found(name, [*self.include_dirs, *self.toolchain.system_includes])
        return f"{folder.name}/{name}" if folder and other and not other.samefile(folder / name) else name

    def _not_system(self, folders: list[Path]) -> list[Path]:
        return [folder for folder in folders if folder not in self.toolchain.system_includes]

    def _include_names(self, headers: list[str]) -> list[str]:
        """Name each header without its absolute path, which generated code must not hold."""
        roots = [*self.include_dirs, *self.toolchain.system_includes]
        paths = {header: Path(os.path.normpath(header)) for header in headers if os.path.isabs(header)}
        names = {}
        for header, path in paths.items():
            for root in (root for root in roots if path.is_relative_to(root)):
                name = path.relative_to(root)
                if next((other for other in roots if (other / name).exists()), None) == root:
                    names[header] = str(name)
                    break
        loose = [path for header, path in paths.items() if header not in names]
        if loose:
            self.header_folders.append(Path(os.path.commonpath([path.parent for path in loose])))
        return [
            names.get(h) or (str(paths[h].relative_to(self.header_folders[-1])) if h in paths else h) for h in headers
        ]


def _first_found(name: str, folders: Iterable[Path]) -> Path | None:
    return next((folder / name for folder in folders if (folder / name).is_file()), None)


def _require_utf8(words: Iterable[str | Path]) -> None:
    for word in map(str, words):
        try:
            word.encode()
        except UnicodeEncodeError as error:
            shown = os.fsencode(word).decode(errors="backslashreplace")
            cure = "Rename the file or its folder, or reach it through a symbolic link."
            raise BindwrightError(f"libclang needs paths and flags in UTF-8, and this is not: {shown}", cure) from error
