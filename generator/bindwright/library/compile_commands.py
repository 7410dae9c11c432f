"""Reads a compile_commands.json."""

import json
import os
import re
import shlex
from pathlib import Path

from msgspec import Struct

from bindwright.errors import BindwrightError
from bindwright.library.flags import Flags
from bindwright.preset.loading import Preset


class Command(Struct, frozen=True):
    source: Path
    folder: Path  # what the paths among its words are relative to
    words: list[str]

    @property
    def newer_standard(self) -> str | None:
        """The standard that it names, if that is later than C++17."""
        return next((word[5:] for word in self.words if re.match(r"-std=\w+\+\+2", word)), None)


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
            commands.append(Command(folder / entry["file"], folder, words))
    except (ValueError, KeyError, TypeError) as cause:
        raise error from cause
    if not commands:
        raise error
    return commands


def add_nearest_command(flags: Flags, path: Path, preset: Preset) -> str:
    """Take the flags of the source file that is nearest to the first header, and return the standard to use."""
    header = Path(preset.folders[0] if preset.folders else "", preset.headers[0]).absolute()

    def nearness(command: Command) -> tuple[bool, int]:
        return command.source.stem == header.stem, len(os.path.commonpath([command.source, header]))

    nearest = max(read_commands(path), key=nearness)
    flags.add_compile_flags(nearest.words, nearest.folder)
    return nearest.newer_standard or preset.std
