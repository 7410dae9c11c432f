"""Reads a compile_commands.json."""

import json
import os
import re
import shlex
from pathlib import Path

from bindwright.errors import BindwrightError
from bindwright.library.flags import Flags
from bindwright.preset.loading import Preset


def add_nearest_command(flags: Flags, path: Path, preset: Preset) -> str:
    """Take the flags of the source file that is nearest to the first header, and return the standard to use."""
    path = path / "compile_commands.json" if path.is_dir() else path
    header = Path(preset.folders[0] if preset.folders else "", preset.headers[0]).absolute()
    try:
        commands = json.loads(path.read_text(encoding="utf-8-sig"))

        def nearness(command: dict[str, str]) -> tuple[bool, int]:
            source = Path(path.parent, command["directory"], command["file"]).absolute()
            return source.stem == header.stem, len(os.path.commonpath([source, header]))

        nearest = max(commands, key=nearness)
        words = nearest.get("arguments") or shlex.split(nearest["command"])
    except (ValueError, KeyError, TypeError) as error:
        raise BindwrightError(
            "this is not a compilation database with an entry", "Have CMake or Bear write it.", str(path)
        ) from error
    flags.add_compile_flags(words, Path(path.parent, nearest["directory"]).absolute())
    return next((word[5:] for word in words if re.match(r"-std=\w+\+\+2", word)), preset.std)
