"""Records the flags with which a build system compiles and links, as files for --flag and --link-flag.

Only CMake knows what its configurations, generator expressions and imported targets come to. So the CMake function
has it build an empty module that uses the library, and runs both of its commands through this.
"""

import os
import shlex
from collections.abc import Sequence
from pathlib import Path

from bindwright.library import system
from bindwright.library.command_line import expand_response_files, for_any_folder, link_arguments
from bindwright.library.compile_commands import Command


def record(command: Sequence[str], folder: Path) -> None:
    """Write the command's flags beside its output, in a file that ends in .flags."""
    words = list(expand_response_files(command[1:], folder))
    at = words.index("-o")
    output = folder / words[at + 1]
    del words[at : at + 2]
    if "-c" in words:
        flags = [*for_any_folder(words, folder), f"-std={Command(output, folder, words).line.standard}"]
    else:
        flags = [word for word in link_arguments(words, folder) if not _is_the_empty_modules_own(word)]
    Path(f"{output}.flags").write_bytes(os.fsencode(shlex.join(flags)))


def _is_the_empty_modules_own(word: str) -> bool:
    was_recorded = os.path.exists(f"{word}.flags")
    return was_recorded or not system.suits_a_module(word)
