"""Reads ELF files with pyelftools. It takes a tenth of a second to import, so import this only when it is needed."""

import struct
from collections import defaultdict
from collections.abc import Container
from pathlib import Path
from typing import BinaryIO, NamedTuple

from elftools.common.exceptions import ELFError
from elftools.elf.elffile import ELFFile

from bindwright.errors import BindwrightError

# pyelftools would take many seconds over the half a million symbols of a big library, or the many thousand sections of
# a shard. So it finds those tables, and `struct` unpacks their rows.
_SYMBOL = struct.Struct("=IBBHQQ")  # Elf64_Sym: name, binding and type, visibility, section, value, size
_SECTION_HEADER = struct.Struct("=II16xQQII16x")  # Elf64_Shdr, as far as `_Section` needs it
_RELOCATION = struct.Struct("=8xQ8x")  # Elf64_Rela: the symbol's index is the upper half of the middle word
_SYMBOLS, _RELOCATIONS, _DYNAMIC_SYMBOLS, _OVERFLOW_TABLE = 2, 4, 11, 18
_LOCAL, _GLOBAL, _WEAK, _UNIQUE = 0, 1, 2, 10
_OBJECT, _SECTION, _THREAD_LOCAL = 1, 3, 6
_UNDEFINED, _RESERVED, _IN_OVERFLOW_TABLE = 0, 0xFF00, 0xFFFF  # a symbol's section has only 16 bits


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
    def is_mergeable(self) -> bool:
        return self.is_defined and self.binding in (_WEAK, _UNIQUE)

    @property
    def is_variable(self) -> bool:
        return self.is_defined and self.type in (_OBJECT, _THREAD_LOCAL)


def symbol_of_letter(name: str, letter: str) -> Symbol:
    """Return a symbol that nm lists. Its letter tells only how it binds and whether it is defined."""
    return Symbol(name, _WEAK if letter in "uVWvw" else _GLOBAL, 0, _UNDEFINED if letter in "Uvw" else _RESERVED)


class _Section(NamedTuple):
    name: int  # where it is in the table of names
    type: int
    offset: int
    size: int
    link: int  # for symbols, the section that has their names
    info: int  # for relocations, the section that they change


class _File:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream, self._elf = stream, ELFFile(stream)
        count = self._elf.num_sections()
        headers = self._read(self._elf["e_shoff"], count * _SECTION_HEADER.size)
        self.sections = [_Section(*row) for row in _SECTION_HEADER.iter_unpack(headers)]
        self.symbol_table = self.first(_DYNAMIC_SYMBOLS if self._elf["e_type"] == "ET_DYN" else _SYMBOLS)

    def first(self, type: int) -> _Section:
        """Return an empty section if there is none of this type."""
        return next((section for section in self.sections if section.type == type), _Section(0, type, 0, 0, 0, 0))

    def data(self, section: _Section) -> bytes:
        return self._read(section.offset, section.size)

    def _read(self, offset: int, size: int) -> bytes:
        self._stream.seek(offset)
        if len(data := self._stream.read(size)) < size:
            raise ELFError("the file is cut short")
        return data

    def section_names(self) -> list[str]:
        names = self.data(self.sections[self._elf.get_shstrndx()])
        return [_string(names, section.name) for section in self.sections]

    def symbols(self) -> list[Symbol]:
        names = self.data(self.sections[self.symbol_table.link]) if self.sections else b""
        rows = _SYMBOL.iter_unpack(self.data(self.symbol_table))
        return [Symbol(_string(names, name), info >> 4, info & 15, section) for name, info, _, section, _, _ in rows]


def symbols(path: str | Path) -> list[Symbol]:
    """Return what a shared library offers and asks of the loader, or all the symbols of an object file."""
    with open(path, "rb") as stream:
        try:
            return _File(stream).symbols()
        except (ELFError, struct.error, IndexError, ValueError) as error:
            cure = "Build or install it again, for this machine."
            raise BindwrightError("this library is damaged, or is not a 64-bit one", cure, str(path)) from error


def references(path: Path) -> tuple[dict[str, set[str]], dict[str, list[str]]]:
    """Return the sections of an object file that use each symbol or section, and the symbols that each defines."""
    users: dict[str, set[str]] = defaultdict(set)
    defined_in: dict[str, list[str]] = defaultdict(list)
    with open(path, "rb") as stream:
        file = _File(stream)
        section_names, names = file.section_names(), []
        overflow = file.data(file.first(_OVERFLOW_TABLE))
        for index, symbol in enumerate(file.symbols()):
            home = section_names[symbol.section] if symbol.section < _RESERVED else ""
            if symbol.section == _IN_OVERFLOW_TABLE:
                home = section_names[struct.unpack_from("=I", overflow, 4 * index)[0]]
            names.append(home if symbol.type == _SECTION else symbol.name)
            defined_in[home].append(names[-1])
        for section in (section for section in file.sections if section.type == _RELOCATIONS):
            if not (user := section_names[section.info]).startswith((".eh_frame", ".debug")):
                for (info,) in _RELOCATION.iter_unpack(file.data(section)):
                    users[names[info >> 32]].add(user)
    return users, defined_in


def make_undefined(path: Path, names: Container[str]) -> None:
    """Turn a shared library's definitions of these symbols into references, which the loader resolves elsewhere."""
    with open(path, "r+b") as stream:
        file = _File(stream)
        rows = list(_SYMBOL.iter_unpack(file.data(file.symbol_table)))
        for index, symbol in enumerate(file.symbols()):
            if symbol.name in names and symbol.is_defined:
                stream.seek(file.symbol_table.offset + index * _SYMBOL.size)
                stream.write(_SYMBOL.pack(rows[index][0], _GLOBAL << 4 | symbol.type, 0, _UNDEFINED, 0, 0))


def _string(table: bytes, start: int) -> str:
    return table[start : table.index(0, start)].decode(errors="replace")
