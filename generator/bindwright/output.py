"""Writes a package into the output folder, touching only files that an earlier run wrote."""

import ctypes
import os
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from bindwright.errors import BindwrightError
from bindwright.fingerprints import digest
from bindwright.resources import cache_folder

MANIFEST = ".bindwright-files"
_PARTIAL = ".bindwright-partial"
_AT_FDCWD, _RENAME_EXCHANGE = -100, 2  # for Linux's renameat2


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Let one run at a time write a folder. The lock is in the cache, to leave the folder clean."""
    from filelock import FileLock

    with FileLock(cache_folder() / "locks" / digest([folder.resolve()])):
        yield


def _has(path: Path, content: bytes) -> bool:
    return path.is_file() and path.stat().st_size == len(content) and path.read_bytes() == content


def write_if_changed(path: Path, content: bytes) -> None:
    if not _has(path, content):
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_name(path.name + _PARTIAL)
        partial.write_bytes(content)
        partial.replace(path)


def written_before(package: Path) -> set[str]:
    manifest = package / MANIFEST
    names = manifest.read_text(encoding="utf-8").splitlines() if manifest.is_file() else []
    return {name for name in names if name and not os.path.isabs(name) and ".." not in Path(name).parts}


def publish(package: Path, files: Mapping[str, bytes]) -> None:
    """A full disk leaves the old package whole, and so does a kill, wherever its folder can be swapped for another."""
    ours = written_before(package)
    changed = {name: content for name, content in files.items() if not _has(package / name, content)}
    for name in changed.keys() - ours:
        if os.path.lexists(package / name):
            raise BindwrightError(
                "bindwright did not write this file, and will not overwrite it",
                "Move it, or choose another --out or --module.",
                str(package / name),
            )
    staged = package.with_name(f".{package.name}{_PARTIAL}")
    shutil.rmtree(staged, ignore_errors=True)
    is_different = bool(changed) or ours != files.keys()
    if not (is_different and _can_be_swapped(package, ours) and _swap(package, staged, files, changed)):
        _replace_one_by_one(package, ours, files, changed)


def _can_be_swapped(package: Path, ours: set[str]) -> bool:
    """It cannot if it holds anyone else's files, or if someone may be working in it."""
    if not ours or package.is_symlink() or Path.cwd().is_relative_to(package.resolve()):
        return False
    present = (path.relative_to(package) for path in package.rglob("*") if not path.is_dir())
    return all(str(path) in ours or str(path) == MANIFEST or "__pycache__" in path.parts for path in present)


def _swap(package: Path, staged: Path, files: Mapping[str, bytes], changed: Mapping[str, bytes]) -> bool:
    """Say whether the file system allowed it."""
    try:
        for name, content in files.items():
            (staged / name).parent.mkdir(parents=True, exist_ok=True)
            if name in changed:
                (staged / name).write_bytes(content)
            else:
                shutil.copy2(package / name, staged / name)  # with its time, for the build tools that watch it
        _write_manifest(staged, set(files))
        return not ctypes.CDLL(None).renameat2(_AT_FDCWD, bytes(staged), _AT_FDCWD, bytes(package), _RENAME_EXCHANGE)
    finally:
        shutil.rmtree(staged, ignore_errors=True)


def _replace_one_by_one(
    package: Path, ours: set[str], files: Mapping[str, bytes], changed: Mapping[str, bytes]
) -> None:
    """Every file is written in full before any is replaced."""
    _write_manifest(package, ours | files.keys())
    partials = {name: package / f"{name}{_PARTIAL}" for name in changed}
    try:
        for name, partial in partials.items():
            partial.parent.mkdir(parents=True, exist_ok=True)
            partial.write_bytes(changed[name])
        for name, partial in partials.items():
            partial.replace(package / name)
    finally:
        for partial in partials.values():
            partial.unlink(missing_ok=True)
    for name in ours - files.keys():
        (package / name).unlink(missing_ok=True)
        with suppress(OSError):
            os.removedirs((package / name).parent)
    _write_manifest(package, set(files))


def _write_manifest(package: Path, names: set[str]) -> None:
    write_if_changed(package / MANIFEST, "".join(f"{name}\n" for name in sorted(names)).encode())
