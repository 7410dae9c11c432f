"""A target with its library found: all that is needed to read its headers and to compile against them."""

import os
from collections.abc import Sequence
from pathlib import Path

from bindwright import resources
from bindwright.library.compile_commands import add_nearest_command, read_commands
from bindwright.library.flags import Flags, resolve
from bindwright.library.toolchain import find_toolchain
from bindwright.options import Options
from bindwright.preset.loading import load
from bindwright.progress import Progress

_NOT_C_OR_CPP = (".s", ".S", ".asm", ".cu", ".f", ".f90", ".m", ".mm", ".rc")


class Project:
    def __init__(self, targets: Sequence[str], options: Options, progress: Progress) -> None:
        self.options = options
        self.preset = load(targets, options)
        self.toolchain = find_toolchain(options.python)
        self.flags = resolve(self.preset, progress)
        self._commands = read_commands(Path(options.compile_commands)) if options.compile_commands else []
        if options.compile_commands:
            self.preset.std = add_nearest_command(self.flags, Path(options.compile_commands), self.preset)
        self.header_folders = list(self.preset.folders)
        self.headers = self._include_names(self.preset.headers)

    @property
    def module(self) -> str:
        return self.preset.module

    @property
    def std(self) -> str:
        """Thunks are C++17, which reads older headers too."""
        return self.preset.std[:-2] + "17" if self.preset.std.endswith(("11", "14")) else self.preset.std

    @property
    def preprocessor_flags(self) -> list[str]:
        flags = [f"-std={self.std}", *self.flags.compile, f"-I{resources.RUNTIME / 'include'}"]
        flags += [f"-iquote{folder}" for folder in self.header_folders]
        return flags + [f"-I{folder}" for folder in self._not_system(self.flags.include_dirs)]

    @property
    def last_resort_flags(self) -> list[str]:
        """A library often includes its own headers as <name.h> or <folder/name.h>."""
        folders = self._not_system(self.header_folders)
        return [f"-idirafter{path}" for folder in folders for path in (folder, folder.parent)]

    @property
    def files_to_read(self) -> dict[Path, list[str]]:
        """The source files whose bodies are evidence, each with the flags that it needs beyond the headers' own."""
        files: dict[Path, list[str]] = {path: [] for path in (*self.flags.sources, *self.flags.read)}
        for command in self._commands:
            own = Flags()
            own.add_compile_flags(command.words, command.folder)
            files[command.source] = [*own.compile, *(f"-I{folder}" for folder in own.include_dirs)]
        return {path: flags for path, flags in files.items() if path.suffix not in _NOT_C_OR_CPP}

    def _not_system(self, folders: list[Path]) -> list[Path]:
        return [folder for folder in folders if folder not in self.toolchain.system_includes]

    def _include_names(self, headers: list[str]) -> list[str]:
        """Name each header without its absolute path, which generated code must not hold."""
        roots = [*self.flags.include_dirs, *self.toolchain.system_includes]
        paths = {header: Path(os.path.normpath(header)) for header in headers if os.path.isabs(header)}
        names = {}
        for header, path in paths.items():
            for root in (root for root in roots if path.is_relative_to(root)):
                name = path.relative_to(root)
                if next(other for other in roots if (other / name).exists()) == root:
                    names[header] = str(name)
                    break
        loose = [path for header, path in paths.items() if header not in names]
        if loose:
            self.header_folders.append(Path(os.path.commonpath([path.parent for path in loose])))
        return [
            names.get(h) or (str(paths[h].relative_to(self.header_folders[-1])) if h in paths else h) for h in headers
        ]
