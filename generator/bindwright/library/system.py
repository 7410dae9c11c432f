"""All that bindwright knows of linkers, loaders and object files: those of 64-bit Linux.

A port to another system supplies these functions.
"""

import os
import re
import shutil
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from bindwright.processes import attempt, run

if TYPE_CHECKING:
    from bindwright.library.elf import Symbol

_ELF, _ARCHIVES = b"\x7fELF", (b"!<arch>", b"!<thin>")
_LLVM_BITCODE, _HOLDS_ONLY_GCC_BYTECODE = b"BC\xc0\xde", "__gnu_lto_slim"
_LARGE_LIBRARY = 30 << 20
_RUNTIMES = re.compile(r"lib(c[._]|m[.-]|mvec|stdc\+\+|c\+\+|gcc|asan|ubsan)|ld-")
_CPP_RUNTIMES = re.compile(r"lib(stdc\+\+|c\+\+|c\+\+abi|gcc_s)\.so")
_TOO_OLD = re.compile(r"[^\s:]+: version `.*' not found.*")
_OPEN = "import _ctypes, os, sys; _ctypes.dlopen(sys.argv[1], os.RTLD_LAZY); print(open('/proc/self/maps').read())"
_UNDEFINED = re.compile(
    r"undefined (?:reference to [`']|symbol: |hidden symbol: )([^\s',]+)|hidden symbol `([^']+)' isn't defined"
)
_NOT_FOR_A_MODULE = re.compile(r"-shared|-Wl,(--dependency-file[=,].*|--no-undefined|-z,defs)")
_SUPPLIED_BY_THE_PROCESS = ("Py", "_Py", "__asan", "__ubsan", "__tsan", "__sanitizer")
# Virtual tables and type information. They never change, so only libc++ minds if there are two.
_CLASS_DATA = ("_ZT", "DW.ref.")
_TYPE_INFORMATION = ("_ZTI", "_ZTS")


class SymbolTable(Struct, frozen=True):
    defined: list[str]
    undefined: list[str]
    variables: list[str] = []  # of a shared library, those among `defined`


class LoadProblems(Struct, frozen=True):
    """What would stop a module from being imported."""

    libraries: list[str]  # not found
    versions: list[str]  # the loader's complaints about libraries that are too old
    symbols: dict[str, set[str]]  # undefined, by the file that needs them
    cpp_runtimes: dict[str, str]  # where each was found, by name

    @property
    def too_old(self) -> list[str]:
        return list(dict.fromkeys(os.path.basename(complaint.partition(":")[0]) for complaint in self.versions))


def is_language_runtime(path: str) -> bool:
    return _RUNTIMES.match(os.path.basename(path)) is not None


def is_cpp_runtime(path: str) -> bool:
    return _CPP_RUNTIMES.match(os.path.basename(path)) is not None


def is_shared_library(path: str) -> bool:
    return _start_of(path).startswith(_ELF) and not path.endswith(".o")


def is_archive_name(name: str) -> bool:
    return name.endswith(".a")


def is_library_name(name: str) -> bool:
    """Say whether this names a library's file, as `libz.so.1` does and `z` does not."""
    return re.search(r"\.(so|a)(\.\d+)*$", name) is not None


def file_names(library: str) -> list[str]:
    """Return the files that `-l` would look for, in the linker's order."""
    return [f"lib{library}.so", f"lib{library}.a"]


def _start_of(path: str | Path) -> bytes:
    if not os.path.isfile(path):
        return b""
    with open(path, "rb") as file:
        return file.read(8)


def library_arguments(folders: Iterable[Path], libraries: Iterable[str]) -> list[str]:
    """Return what links these libraries, and finds them in these folders again at import."""
    # -Xlinker, because -Wl would split a path at its commas.
    paths = [word for folder in folders for word in ("-Xlinker", "-rpath", "-Xlinker", str(folder))]
    return [*paths, "-Wl,--no-as-needed", *libraries, "-Wl,--as-needed"]


def module_link_flags(export_list: str, libraries: Iterable[str]) -> list[str]:
    flags = ["-shared", f"-Wl,--gc-sections,--no-demangle,--version-script={export_list}"]
    # GNU ld takes seconds to read the symbols of a very large library, and gold a fraction of that.
    is_large = any(os.path.isfile(path) and os.path.getsize(path) > _LARGE_LIBRARY for path in libraries)
    return [*flags, "-fuse-ld=gold"] if is_large and shutil.which("ld.gold") else flags


def suits_a_module(link_flag: str) -> bool:
    """Say whether a flag that links some other shared library is right for one whose Python symbols are undefined."""
    return _NOT_FOR_A_MODULE.fullmatch(link_flag) is None


def export_list(symbols: Iterable[str]) -> str:
    """Return the text of a file that hides all of a module but its entry point and these symbols."""
    return f"{{ global: PyInit_*; {''.join(f'{name}; ' for name in sorted(symbols))}local: *; }};\n"


def files_linked(compiler: Sequence[str], arguments: Sequence[str]) -> list[str]:
    """Ask the linker which libraries it would read."""
    # It is slow to read a big library, and one that is named by its path needs no finding.
    known = [word for word in arguments if os.path.isabs(word) and _start_of(word).startswith((_ELF, *_ARCHIVES))]
    command = [*compiler, "-shared", "-o", os.devnull, "-Wl,--trace", *(w for w in arguments if w not in known)]
    # gold and lld list only the members of an archive that they need, which here is none.
    if any(word.startswith("-fuse-ld=") for word in command) and shutil.which("ld.bfd"):
        command.append("-fuse-ld=bfd")
    trace = run(command, "the libraries cannot be linked", "Check -l and -L, or the preset's `link` and `lib_dirs`.")
    traced = (line for line in trace.splitlines() if not line.endswith(".o") and os.path.isfile(line))
    return list(dict.fromkeys((*known, *traced)))


def symbol_table(path: str | Path) -> SymbolTable:
    """Return the external symbols of a shared library, an archive or an object. A linker script has none."""
    symbols = _external_symbols(path)
    shared = symbols if is_shared_library(str(path)) else []
    return SymbolTable(
        [symbol.name for symbol in symbols if symbol.is_defined],
        [symbol.name for symbol in symbols if not symbol.is_defined],
        [symbol.name for symbol in shared if symbol.is_variable and not symbol.name.startswith(_CLASS_DATA)],
    )


def is_type_information(symbol: str) -> bool:
    return symbol.startswith(_TYPE_INFORMATION)


def mergeable_symbols(objects: Sequence[Path]) -> set[str]:
    """Return what objects define only because a header does, such as inline variables and their functions' statics."""
    return {symbol.name for path in objects for symbol in _external_symbols(path) if symbol.is_mergeable}


def _external_symbols(path: str | Path) -> list["Symbol"]:
    from bindwright.library import elf

    start = _start_of(path)
    if start.startswith(_ELF):
        symbols = [symbol for symbol in elf.symbols(path) if symbol.is_external]
        if all(symbol.name != _HOLDS_ONLY_GCC_BYTECODE for symbol in symbols):
            return symbols
    elif not start.startswith((*_ARCHIVES, _LLVM_BITCODE)):
        return []
    # Archives, and objects for link-time optimisation, are not in ELF. Only the toolchain's own nm reads them all.
    _, table = attempt(["nm", "--portability", "-g", path], "Install binutils, which comes with the compiler.")
    rows = (row for line in table.splitlines() if len(row := line.split(None, 2)) > 1 and len(row[1]) == 1)
    return [elf.symbol_of_letter(row[0].partition("@")[0], row[1]) for row in rows]


def section_references(path: Path) -> tuple[dict[str, set[str]], dict[str, list[str]]]:
    """Return the sections of an object that use each symbol or section, and the symbols that each section defines."""
    from bindwright.library import elf

    return elf.references(path) if _start_of(path).startswith(_ELF) else ({}, {})


def defer_to_libraries(module: Path, symbols: Collection[str]) -> None:
    """Have a module use its libraries' copies of these exported variables, whichever was loaded first."""
    if symbols:
        from bindwright.library import elf

        elf.make_undefined(module, symbols)


def missing_in_link(output: str) -> set[str]:
    return {first or second for first, second in _UNDEFINED.findall(output)}


def load_problems(module: Path, loaded_first: str = "") -> LoadProblems:
    """Ask the loader itself. Reading the files would miss its cache, its search order and its rules for versions."""
    preloading = ["env", f"LD_PRELOAD={loaded_first}"] if loaded_first else []
    _, output = attempt([*preloading, "ldd", "-r", module], "Install the C library's tools.")
    found = re.findall(r"^\t(\S+) => (.+) \(0x\w+\)$", output, re.MULTILINE)
    symbols: dict[str, set[str]] = {}
    for symbol, file in re.findall(r"undefined symbol: ([^\s,]+).*?\t\((.*)\)$", output, re.MULTILINE):
        if not symbol.startswith(_SUPPLIED_BY_THE_PROCESS):
            symbols.setdefault(file, set()).add(symbol)
    return LoadProblems(
        libraries=list(dict.fromkeys(re.findall(r"^\t(.+) => not found$", output, re.MULTILINE))),
        versions=_TOO_OLD.findall(output),
        symbols=symbols,
        cpp_runtimes={name: os.path.realpath(path) for name, path in found if is_cpp_runtime(name)},
    )


def usual_library(python: str, name: str) -> str | None:
    """Return the file that this Python loads when another module asks for a library by name alone."""
    _, maps = attempt([python, "-I", "-S", "-c", _OPEN, name], "Check --python.")
    mapped = re.search(rf" (/.*/{re.escape(name)}[.\d]*)$", maps, re.MULTILINE)
    return mapped[1] if mapped else None


def too_old_in_python(python: str, module: Path) -> list[str]:
    """Return the loader's complaints about versions in this Python, whose own folders it may search first."""
    return _TOO_OLD.findall(attempt([python, "-I", "-S", "-c", _OPEN, module], "Check --python.")[1])
