"""Writes the files of a new project."""

import json
import os
from collections.abc import Sequence
from importlib import metadata
from pathlib import Path

from bindwright.errors import BindwrightError
from bindwright.library.command_line import read_command_line, searched_folders
from bindwright.library.compile_commands import nearest_command, read_commands
from bindwright.library.flags import Flags
from bindwright.library.standards import choose_standard
from bindwright.options import Options
from bindwright.preset.loading import FILE_NAME, load
from bindwright.render.jinja import render


def write_project(headers: Sequence[str], folder: Path, options: Options) -> list[Path]:
    if options.only:
        raise BindwrightError("a project cannot hold --only", "Leave it out, and add rules that say `skip = true`.")
    if options.link_flags:
        raise BindwrightError("a project cannot hold --link-flag", "Name the libraries with -l and -L.")
    preset, flags = load(headers, options), Flags()
    if options.compile_commands:
        flags.add(nearest_command(read_commands(Path(options.compile_commands)), preset).line)
    flags.add(read_command_line(options.flags, Path.cwd()))
    if flags.standard:
        preset.std = choose_standard(options, preset, flags.standard)
    preset.defines += [flag[2:] for flag in flags.compile if flag.startswith("-D")]
    folders = [*flags.include_dirs, *searched_folders(flags.compile)]

    def relative(path: str) -> str:
        is_inside = os.path.exists(path) and Path(path).resolve().is_relative_to(folder.resolve())
        return os.path.relpath(path, folder) if is_inside else os.path.abspath(path) if os.path.exists(path) else path

    library = {
        "pkg_config": list(options.pkg_config),
        "conda": list(options.conda),
        "include_dirs": list(map(relative, [*options.include_dirs, *map(str, folders)])),
        "lib_dirs": list(map(relative, options.lib_dirs)),
        "link": list(options.libraries),
        "sources": list(map(relative, options.sources)),
        "read": list(map(relative, options.read)),
    }
    files = {
        folder / FILE_NAME: render(
            "bindwright.toml", preset=preset, headers=list(map(relative, headers)), library=library
        ),
        folder / "pyproject.toml": render(
            "pyproject.toml", preset=preset, requirement=_own_requirement(), dependencies=[], built=None
        ),
    }
    for path in files:
        if os.path.lexists(path):
            raise BindwrightError("this file exists already", "Move it, or choose another --out.", str(path))
    folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
    return list(files)


def _own_requirement() -> str:
    """Require bindwright from where this copy was installed, so that an isolated build gets the same one."""
    installed = metadata.distribution("bindwright")
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    if vcs := origin.get("vcs_info"):
        # Older pips refuse a repository's URL if it has no host.
        url = origin["url"].replace("file:///", "file://localhost/")
        return f"bindwright @ {vcs['vcs']}+{url}@{vcs['commit_id']}"
    return f"bindwright @ {origin['url']}" if origin else f"bindwright>={installed.version}"
