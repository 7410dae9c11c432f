"""Reads ELF files with pyelftools. It takes a tenth of a second to import, so import this only when it is needed."""

import struct
from collections import defaultdict
from collections.abc import Container, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

# Elf64_Sym: name, binding and type, visibility, section, value, size. pyelftools would take many seconds over the
# half a million symbols of a big library, so it finds the table and `struct` unpacks it.
_SYMBOL = struct.Struct("=IBBHQQ")
_LOCAL, _GLOBAL = 0, 1
_OBJECT, _SECTION, _THREAD_LOCAL = 1, 3, 6
_UNDEFINED = 0


class Symbol(NamedTuple):
    name: str
    binding: int
    type: int
    section: int

    @property
    def is_defined(self) -> bool:
        return self.section != _UNDEFINED

    @property
    def is_external(self) -> bool:
        return self.binding != _LOCAL

    @property
    def is_variable(self) -> bool:
        return self.is_defined and self.type in (_OBJECT, _THREAD_LOCAL)


def symbols(path: str | Path) -> list[Symbol]:
    """Return what a shared library offers and asks of the loader, or all the symbols of an object file."""
    with open(path, "rb") as file:
        return _symbols(ELFFile(file))


def references(path: Path) -> tuple[dict[str, set[str]], dict[str, list[str]]]:
    """Return the sections of an object file that use each symbol or section, and the symbols that each defines."""
    users: dict[str, set[str]] = defaultdict(set)
    defined_in: dict[str, list[str]] = defaultdict(list)
    with open(path, "rb") as file:
        elf = ELFFile(file)
        sections = list(elf.iter_sections())
        names = []
        for symbol in _symbols(elf):
            home = sections[symbol.section].name if _UNDEFINED < symbol.section < len(sections) else ""
            names.append(home if symbol.type == _SECTION else symbol.name)
            defined_in[home].append(names[-1])
        for section in sections:
            if section["sh_type"] == "SHT_RELA":
                user = sections[section["sh_info"]].name
                if not user.startswith((".eh_frame", ".debug")):
                    for index in _relocated_symbols(section):
                        users[names[index]].add(user)
    return users, defined_in


def make_undefined(path: Path, names: Container[str]) -> None:
    """Turn a shared library's definitions of these symbols into references, which the loader resolves elsewhere."""
    with open(path, "r+b") as file:
        elf = ELFFile(file)
        table = _table(elf)
        entries = list(_SYMBOL.iter_unpack(table.data()))
        for index, symbol in enumerate(_symbols(elf)):
            if symbol.name in names and symbol.is_defined:
                file.seek(table["sh_offset"] + index * _SYMBOL.size)
                file.write(_SYMBOL.pack(entries[index][0], _GLOBAL << 4 | symbol.type, 0, _UNDEFINED, 0, 0))


def _table(elf: ELFFile) -> Any:
    return next(elf.iter_sections("SHT_DYNSYM" if elf["e_type"] == "ET_DYN" else "SHT_SYMTAB"), None)


def _symbols(elf: ELFFile) -> list[Symbol]:
    if (table := _table(elf)) is None:
        return []
    strings = table.stringtable.data()
    return [
        Symbol(strings[name : strings.index(0, name)].decode(errors="replace"), info >> 4, info & 15, section)
        for name, info, _, section, _, _ in _SYMBOL.iter_unpack(table.data())
    ]


def _relocated_symbols(section: Any) -> Iterator[int]:
    """Elf64_Rela is an offset, the symbol's index above the relocation's type, and an addend."""
    return (info >> 32 for _, info, _ in struct.iter_unpack("=QQq", section.data()))
