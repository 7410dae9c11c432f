"""The symbols that the libraries define: a header can declare more than they export."""

import os
import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from bindwright.fingerprints import digest, stamp
from bindwright.library.flags import Flags
from bindwright.library.toolchain import Toolchain
from bindwright.processes import attempt, run
from bindwright.resources import cache_folder

BINUTILS = "Install binutils, which comes with the compiler."
_LARGEST_LINKER_SCRIPT = 4096
_THREAD_STARTS = ("pthread_create", "_ZNSt6thread15_M_start_thread", "GOMP_parallel")
_RUNTIMES = (
    "libc.",
    "libc_",
    "libstdc++",
    "libgcc",
    "libm.",
    "libm-",
    "libmvec",
    "ld-",
    "libc++",
    "libasan",
    "libubsan",
)


class Symbols(Struct, frozen=True):
    defined: frozenset[str]
    starts_threads: bool
    files: tuple[str, ...]


def find_symbols(toolchain: Toolchain, flags: Flags, objects: Sequence[Path]) -> Symbols:
    """Ask the linker which files it would read, and read their symbol tables."""
    # The linker is slow to read a big library, and one that is named by its path needs no finding.
    known = [word for word in flags.link if os.path.isfile(word) and os.path.getsize(word) > _LARGEST_LINKER_SCRIPT]
    arguments = [word for word in flags.link_arguments if word not in known]
    command = [*toolchain.compiler, "-shared", "-o", os.devnull, "-Wl,--trace", *toolchain.link_flags, *arguments]
    trace = run(command, "the libraries cannot be linked", "Check -l and -L, or the preset's `link` and `lib_dirs`.")
    files = known + [
        line for line in dict.fromkeys(trace.splitlines()) if not line.endswith(".o") and os.path.isfile(line)
    ]
    defined: set[str] = set()
    starts_threads = False
    for path in (*files, *map(str, objects)):
        own, _, wanted = _listing(path, cache=path in files).partition("\n\n")
        defined.update(own.split())
        if not os.path.basename(path).startswith(_RUNTIMES):
            starts_threads |= any(name in wanted for name in _THREAD_STARTS)
    return Symbols(frozenset(defined), starts_threads, tuple(files))


def _listing(path: str, *, cache: bool) -> str:
    """Return the defined symbols, a blank line, and the undefined ones."""
    saved = cache_folder() / "symbols" / digest([os.path.realpath(path), stamp(path)])
    if saved.exists():
        return saved.read_text()
    # A linker script has no symbols and makes nm fail, which leaves the lists empty as they should be.
    _, table = attempt(["nm", "--portability", "-g" if path.endswith((".a", ".o")) else "-D", path], BINUTILS)
    rows = [row for line in table.splitlines() if len(row := line.split(None, 2)) > 1 and len(row[1]) == 1]
    lists = ([row[0].partition("@")[0] for row in rows if (row[1] in "Uwv") == wanted] for wanted in (False, True))
    listing = "\n\n".join(map(" ".join, lists))
    if cache:
        saved.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("w", dir=saved.parent, delete=False) as partial:
            partial.write(listing)
        os.replace(partial.name, saved)
    return listing
