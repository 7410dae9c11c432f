"""Loads the shared libraries that another Python distribution ships, if they are of the right version."""

from __future__ import annotations

import _ctypes
import os
import sys


def _version_in(folder: str, top: str) -> str | None:
    """Return the version of whichever distribution installed the package `top` in a folder."""
    # Most distributions are named for their package, so trying those first saves reading the rest.
    for entry in sorted(os.listdir(folder), key=lambda name: not name.startswith(top)):
        path = os.path.join(folder, entry, "RECORD")
        if entry.endswith(".dist-info") and os.path.exists(path):
            with open(path, encoding="utf-8") as record:
                if any(line.startswith(f"{top}/") for line in record):
                    return entry.removesuffix(".dist-info").rpartition("-")[2]
    return None


def load_libraries(module: str, distribution: str, version: str, folder: str, files: list[str]) -> None:
    """An imported or installed copy comes first: two copies of a library in one process would clash."""
    top = files[0].partition("/")[0]
    imported = [os.path.dirname(path) for path in getattr(sys.modules.get(top), "__path__", ())]
    for root in (*imported, *sys.path, folder):
        if not os.path.isfile(os.path.join(root, files[0])):
            continue
        found = _version_in(root or ".", top)
        if found not in (version, None):
            raise ImportError(
                f"{module} was built for {distribution} {version}, but {top} {found} is in {root}. "
                f"Install {distribution}=={version}, or rebuild {module}."
            )
        if found:
            for file in files:
                _ctypes.dlopen(os.path.join(root, file), os.RTLD_LAZY | os.RTLD_LOCAL)
            return
    raise ImportError(f"{module} needs the libraries of {distribution} {version}. Install {distribution}=={version}.")


def explain_old_library(module: str, error: ImportError) -> None:
    path, is_about_a_version, _ = str(error).partition(": version `")
    if is_about_a_version:
        error.add_note(
            f"{module} needs a newer {os.path.basename(path)}. If another module has loaded this one, import {module} "
            "before it, or name the newer library in LD_PRELOAD."
        )
