"""Reads a compile_commands.json."""

import json
import os
import shlex
from pathlib import Path

from msgspec import Struct

from bindwright.errors import BindwrightError
from bindwright.library.command_line import CommandLine, read_command_line, without_dots
from bindwright.preset.loading import Preset

_COMPILERS_DEFAULT = "gnu++17"


class Command(Struct, frozen=True):
    source: Path
    folder: Path  # what the paths among its words are relative to
    words: list[str]

    @property
    def line(self) -> CommandLine:
        found = read_command_line(self.words, self.folder)
        found.standard = found.standard or _COMPILERS_DEFAULT
        return found


def read_commands(path: Path) -> list[Command]:
    path = path / "compile_commands.json" if path.is_dir() else path
    error = BindwrightError(
        "this is not a compilation database with an entry", "Have CMake or Bear write it.", str(path)
    )
    commands = []
    try:
        for entry in json.loads(path.read_text(encoding="utf-8-sig")):
            folder = Path(path.parent, entry["directory"]).absolute()
            words = entry.get("arguments") or shlex.split(entry["command"])
            commands.append(Command(without_dots(folder / entry["file"]), folder, words))
    except (ValueError, KeyError, TypeError, AttributeError) as cause:
        raise error from cause
    if not commands:
        raise error
    return commands


def nearest_command(commands: list[Command], preset: Preset) -> Command:
    """Return the command of the source file that is nearest to the first header."""
    header = without_dots(Path(preset.folders[0] if preset.folders else "", preset.headers[0]).absolute())

    def nearness(command: Command) -> tuple[bool, int]:
        return command.source.stem == header.stem, len(os.path.commonpath([command.source, header]))

    return max(commands, key=nearness)
