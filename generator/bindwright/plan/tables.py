"""The plan: tables that are ready to render, and what became of each declaration."""

from __future__ import annotations

import re
import zlib
from collections.abc import Callable, Iterator
from enum import Flag, auto
from urllib.parse import quote

from msgspec import Struct

from bindwright.model import Declaration

ROOT = "."


class Need(Flag):
    """How a type is used. A container gets only the operations that its uses call for."""

    IN = auto()
    OUT = auto()
    VIEW = auto()
    EDIT = auto()


READ = Need.OUT | Need.VIEW
ALL = Need.IN | READ | Need.EDIT


class Unbindable(Exception):
    """Why one declaration is skipped. `cause` is the category that the report counts it under."""

    def __init__(self, reason: str, hint: str = "", cause: str = "unsupported") -> None:
        super().__init__(reason)
        self.reason, self.hint, self.cause = reason, hint, cause


def deleted() -> Unbindable:
    return Unbindable("it is deleted", cause="deleted")


class PythonParameter(Struct, frozen=True):
    name: str
    annotation: str  # `@Key` stands for a type of this module
    default: str | None = None

    def shown(self, spell: Callable[[str], str]) -> str:
        if self.name == "self":
            return self.name
        return f"{self.name}: {spell(self.annotation)}" + (f" = {self.default}" if self.default else "")


class PythonSignature(Struct, frozen=True):
    parameters: tuple[PythonParameter, ...]
    returns: str


class Entry(Struct, kw_only=True):
    """One row of a table, with the thunk that it points to."""

    spec: str
    thunk: str = ""
    body: str = ""  # empty if there is no thunk, or an earlier entry defines it
    offset: str = ""  # C++ for a field's offset, which takes the place of a thunk
    form: str = "thunk"  # one of _FORMS
    needs: dict[str, Need] = {}
    wanted: Need = ALL  # the uses of its table that call for it
    essential: bool = False  # its table is no use without it
    verified: bool = False
    includes: tuple[str, ...] = ()
    extras: list[Entry] = []
    declarations: tuple[str, ...] = ()
    signature: PythonSignature | None = None
    order: tuple[int, ...] = ()
    doc: str = ""

    @property
    def verb(self) -> str:
        return self.spec.partition(" ")[0]

    @property
    def name(self) -> str:
        return re.split(r"[(=]", self.spec.partition(" ")[2], maxsplit=1)[0]

    @property
    def is_function(self) -> bool:
        return self.verb in ("def", "method", "init")

    @property
    def flags(self) -> list[str]:
        return self.spec.partition(" | ")[2].split()

    @property
    def parameters(self) -> list[list[str]]:
        """The type's key and then the flags, of each."""
        listed = self.spec.partition("(")[2].partition(")")[0]
        return [parameter.split()[1:] for parameter in listed.split(", ") if parameter]

    @property
    def code(self) -> str:
        return _FORMS[self.form].format(name=self.thunk, body=self.body)


_FORMS = {
    "thunk": "static void {name}(bwrt::Slot* bw) {{ {body} }}",
    "deleter": "static void {name}(void* bw) {{ {body} }}",
    "upcast": "static void* {name}(void* bw) {{ {body} }}",
    "member": "{body}",
}


class Trampoline(Struct):
    """A C++ subclass that sends virtual calls on to Python."""

    name: str
    base: str
    overrides: list[Entry]

    def lines(self) -> Iterator[tuple[Entry | None, str]]:
        forwarded = f"bwrt::Same<{self.base}>(static_cast<A&&>(a)...)"
        yield None, f"struct {self.name} final : {self.base}, bwrt::Overrider {{"
        yield None, f"  template <class... A> explicit {self.name}(A&&... a) : {forwarded} {{}}"
        yield from ((entry, f"  {entry.code}") for entry in self.overrides)
        yield None, "};"


class Table(Struct, kw_only=True):
    """A class, enum, container or part of a namespace."""

    kind: str
    key: str  # its dotted Python name, or a spelling of its C++ type if it has no name
    cpp: str = ""
    parts: list[str] = []
    part_keys: list[str] = []
    flags: list[str] = []
    entries: list[Entry] = []
    trampoline: Trampoline | None = None
    includes: tuple[str, ...] = ()
    header: str = ""
    declaration: str = ""
    doc: str = ""
    stub_bases: list[str] = []

    @property
    def spec(self) -> str:
        parts = f"({', '.join(self.parts)})" if self.parts else ""
        return f"{self.kind} {self.key}{parts}{words_after_bar(self.flags)}"

    @property
    def is_named(self) -> bool:
        return "unnamed" not in self.flags and "imported" not in self.flags

    @property
    def identifier(self) -> str:
        return identifier(self.key, "table", self.header)

    @property
    def all_includes(self) -> set[str]:
        return {*self.includes, *(header for entry in self.entries for header in entry.includes)}

    def all_entries(self) -> Iterator[Entry]:
        if self.trampoline:
            yield from self.trampoline.overrides
        for entry in self.entries:
            yield entry
            yield from entry.extras

    def lines(self) -> Iterator[tuple[Entry | None, str]]:
        """Yield the lines of C++ that come before the rows, each with the entry that it belongs to."""
        if self.trampoline:
            yield from self.trampoline.lines()
        for entry in self.entries:
            yield from ((part, part.code) for part in (entry, *entry.extras) if part.body)

    def operation(
        self, word: str, body: str, wanted: Need = ALL, *, essential: bool = False, form: str = "thunk"
    ) -> Entry:
        thunk = identifier(self.key, word.partition(" ")[0], word)
        entry = Entry(spec=f"@{word}", thunk=thunk, body=body, form=form, wanted=wanted, essential=essential)
        self.entries.append(entry)
        return entry


class Outcome(Struct, kw_only=True):
    declaration: Declaration
    python: str = ""
    skip: Unbindable | None = None
    note: str = ""
    rules: tuple[str, ...] = ()


class Plan(Struct, kw_only=True):
    module: str
    umbrella: str  # the source that includes the headers
    headers: tuple[str, ...]  # every file that was read
    tables: list[Table]
    outcomes: dict[str, Outcome]
    status_errors: list[str]  # the names of the exceptions that statuses raise
    prerequisites: list[str]  # template instances that each shard instantiates first
    warnings: list[str]


def words_after_bar(words: list[str]) -> str:
    return f" | {' '.join(words)}" if words else ""


def identifier(key: str, name: str, detail: str = "") -> str:
    """Return a C++ name that is readable, unique, and the same whatever else is bound."""
    readable = "_".join(re.findall(r"[A-Za-z0-9]+", f"{key[-48:]} {name}"))
    return f"bw_{readable}_{zlib.crc32(f'{key} {name} {detail}'.encode()):08x}"


def literal(value: int | float | str | None) -> str:
    """Spell a value for a spec, in which spaces and punctuation have meanings."""
    return f"'{quote(value, safe='', errors='surrogateescape')}'" if isinstance(value, str) else repr(value)


def add_needs(needs: dict[str, Need], more: dict[str, Need]) -> None:
    for key, need in more.items():
        needs[key] = needs[key] | need if key in needs else need
