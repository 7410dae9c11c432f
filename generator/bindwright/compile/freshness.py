"""Remembers all that a build read and wrote, so that the next can tell that nothing has changed."""

import os
from collections.abc import Iterable
from importlib.machinery import PathFinder
from pathlib import Path

import msgspec

from bindwright import resources
from bindwright.fingerprints import digest, stamp
from bindwright.output import write_if_changed
from bindwright.project import Project
from bindwright.summary import Summary


class _Record(msgspec.Struct):
    settings: str
    stamps: dict[str, str]
    summary: Summary


def _settings(project: Project) -> str:
    own = (
        Path(folder, name)
        for root in (resources.PACKAGE, resources.TEMPLATES)
        for folder, _, names in os.walk(root)
        for name in names
    )
    stamps = [stamp(path) for path in sorted(own) if path.suffix != ".pyc"]
    specs = (PathFinder.find_spec(name) for name in ("pybind11", "clang"))
    stamps += [stamp(spec.origin or "") for spec in specs if spec]
    options = msgspec.structs.replace(project.options, jobs=None)
    paths = [os.environ.get(name) for name in ("CPATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH")]
    return digest(
        [
            options,
            project.preset,
            project.toolchain,
            project.flags,
            project.files_to_read,
            *paths,
            *stamps,
            *map(stamp, project.preset.python),
        ]
    )


def last_build(project: Project, folder: Path) -> Summary | None:
    """Return the last build's summary, if building again would give the same."""
    try:
        record = msgspec.json.decode((folder / "fresh.json").read_bytes(), type=_Record)
    except (OSError, msgspec.DecodeError):
        return None
    is_fresh = record.settings == _settings(project) and all(stamp(path) == was for path, was in record.stamps.items())
    return record.summary if is_fresh else None


def remember(
    project: Project, folder: Path, read: Iterable[str | Path], written: Iterable[Path], started: int, summary: Summary
) -> None:
    inputs = set(map(str, read))
    if any(os.path.exists(path) and os.stat(path).st_ctime_ns >= started for path in inputs):
        return
    # A new file in one of these folders could be found before the one that was read.
    found = filter(os.path.exists, inputs)
    folders = {*map(os.path.dirname, found), *map(str, (*project.include_dirs, *project.flags.lib_dirs))}
    stamps = {path: stamp(path) for path in (*inputs, *folders, *map(str, written))}
    write_if_changed(folder / "fresh.json", msgspec.json.encode(_Record(_settings(project), stamps, summary)))
