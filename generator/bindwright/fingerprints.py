"""Short strings that change when a file or a value does."""

import hashlib
import os
from collections.abc import Iterable
from pathlib import Path


def stamp(path: str | Path) -> str:
    """Return something that changes whenever the file does."""
    try:
        found = os.stat(path)
    except OSError:
        return "missing"
    return f"{found.st_size} {found.st_mtime_ns} {found.st_ctime_ns} {found.st_ino}"


def digest(parts: Iterable[object]) -> str:
    return hashlib.sha256(os.fsencode("\0".join(map(str, parts)))).hexdigest()[:20]
