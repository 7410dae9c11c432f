"""Fetches libraries from PyPI and conda-forge into the cache, once."""

import asyncio
import os
import re
import shutil
import sys
from collections.abc import Callable, Sequence
from importlib import metadata
from pathlib import Path

from filelock import FileLock
from packaging.requirements import InvalidRequirement, Requirement

from bindwright.errors import BindwrightError
from bindwright.fingerprints import digest
from bindwright.processes import gist, run
from bindwright.progress import Progress
from bindwright.resources import cache_folder

_CURE = "Check the name, the version and the network. Once fetched, it works offline."


def _cached(kind: str, spec: str, fetch: Callable[[Path], object], progress: Progress) -> Path:
    folder = cache_folder() / kind / f"{re.sub(r'[^A-Za-z0-9.]+', '-', spec)[:60]}-{digest([spec])[:8]}"
    finished = folder / ".complete"
    if not finished.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not finished.exists():
                progress.step(f"Fetching {spec}")
                shutil.rmtree(folder, ignore_errors=True)
                fetch(folder)
                finished.touch()
    return folder


def from_pypi(spec: str, progress: Progress) -> tuple[Path, metadata.Distribution]:
    """Return the folder that the wheel is unpacked in. An installed copy of the right version will do."""
    try:
        wanted = Requirement(spec)
    except InvalidRequirement as error:
        raise BindwrightError(f"`pypi = {spec!r}` is not a requirement", 'Write it as "name==version".') from error
    for installed in metadata.distributions(name=wanted.name):
        if installed.version in wanted.specifier:
            return Path(str(installed.locate_file(""))), installed
    folder = fetch_wheel(spec, progress)
    return folder, next(iter(metadata.distributions(path=[str(folder)])))


def fetch_wheel(spec: str, progress: Progress) -> Path:
    def fetch(folder: Path) -> None:
        options = ["--no-deps", "--no-compile", "--only-binary", ":all:", "--retries", "2", "--quiet"]
        command = [sys.executable, "-m", "pip", "install", *options, "--target", str(folder), spec]
        run(command, f"cannot fetch {spec} from PyPI", _CURE)

    return _cached("pypi", spec, fetch, progress)


def from_conda(specs: Sequence[str], progress: Progress) -> Path:
    async def install(prefix: Path) -> None:
        import rattler

        cache = cache_folder() / "conda" / "downloads"
        gateway = rattler.Gateway(cache_dir=cache)
        packages = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], specs, gateway=gateway, virtual_packages=packages)
        await rattler.install(records, os.fspath(prefix), cache_dir=cache, show_progress=False)

    def fetch(prefix: Path) -> None:
        try:
            asyncio.run(install(prefix))
        except Exception as error:  # rattler's errors have no common base
            raise BindwrightError(
                f"cannot fetch {' '.join(specs)} from conda-forge: {gist(str(error))}", _CURE
            ) from error

    return _cached("conda", " ".join(specs), fetch, progress)
