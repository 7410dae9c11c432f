"""The symbols that the libraries define: a header can declare more than they export."""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec import Struct

from bindwright.fingerprints import stamp
from bindwright.library import system
from bindwright.library.flags import Flags
from bindwright.library.toolchain import Toolchain
from bindwright.remembering import remembered

_THREAD_STARTS = ("pthread_create", "_ZNSt6thread15_M_start_thread", "GOMP_parallel")
_BASE_CONSTRUCTOR = re.compile(r"C2(?=[EIB])")


class Symbols(Struct, frozen=True):
    defined: frozenset[str]
    starts_threads: bool
    files: tuple[str, ...]


def find_symbols(toolchain: Toolchain, flags: Flags, objects: Sequence[Path]) -> Symbols:
    files = system.files_linked(toolchain.linker, [*toolchain.link_flags, *flags.link_arguments])
    tables = {path: _cached_table(path) for path in files} | {str(path): system.symbol_table(path) for path in objects}
    defined = [name for table in tables.values() for name in table.defined]
    wanted = (name for path in tables if not system.is_language_runtime(path) for name in tables[path].undefined)
    starts_threads = any(name.startswith(_THREAD_STARTS) for name in wanted)
    return Symbols(frozenset((*defined, *_complete_constructors(defined))), starts_threads, tuple(files))


def variables_of(libraries: Iterable[str]) -> set[str]:
    """Return the variables that these shared libraries export."""
    return {name for path in libraries for name in _cached_table(path).variables}


def type_information_of(libraries: Iterable[str]) -> set[str]:
    return {name for path in libraries for name in _cached_table(path).defined if system.is_type_information(name)}


def _complete_constructors(defined: Iterable[str]) -> list[str]:
    """Clang gives an abstract class only the constructor for a base (C2), and libclang names the complete one (C1)."""
    # The same letters can end a class's name, so each place is tried. A name that no function has does no harm.
    candidates = (name for name in defined if "C2" in name)
    return [f"{name[: c.start()]}C1{name[c.end() :]}" for name in candidates for c in _BASE_CONSTRUCTOR.finditer(name)]


def _cached_table(path: str) -> system.SymbolTable:
    inputs = [os.path.realpath(path), stamp(path)]
    return remembered("symbols", inputs, system.SymbolTable, lambda: system.symbol_table(path))
