"""The plan: a table for each type and namespace, and what became of each declaration."""

from collections.abc import Iterator

from msgspec import Struct

from bindwright.model import VOID, Type
from bindwright.plan.data.annotations import Annotation
from bindwright.plan.data.outcomes import Outcome
from bindwright.plan.data.rows import CallRow, Row, Thunk, identifier
from bindwright.plan.data.uses import Need, Use
from bindwright.vocabulary import TableKind, TypeFlag

NO_TYPE_FLAGS = TypeFlag(0)
_HAS_NO_NAME_HERE = TypeFlag.UNNAMED | TypeFlag.IMPORTED


class Overrider(Struct, frozen=True):
    """A C++ subclass that sends virtual calls on to Python."""

    name: str
    overrides: tuple[Row, ...]


class Table(Struct, frozen=True, kw_only=True):
    """A class, an enum, a converted type, or what one header puts in a namespace."""

    kind: TableKind
    key: str  # its dotted Python name, or one made from its C++ type if it has no name
    type: Type = VOID
    parts: tuple[Use, ...] = ()  # elements, alternatives, or the pointee
    flags: TypeFlag = NO_TYPE_FLAGS
    rows: tuple[Row, ...] = ()
    overrider: Overrider | None = None
    includes: tuple[str, ...] = ()
    header: str = ""
    declaration: str = ""  # its key
    doc: str = ""
    deprecated: str | None = None
    stub_bases: tuple[Annotation, ...] = ()

    @property
    def is_named(self) -> bool:
        return not self.flags & _HAS_NO_NAME_HERE

    @property
    def identifier(self) -> str:
        return identifier(self.key, "table", self.header)

    @property
    def all_includes(self) -> set[str]:
        return {*self.includes, *(header for thunk in self.thunks() for header in thunk.includes)}

    @property
    def call_rows(self) -> list[CallRow]:
        return [row for row in self.rows if isinstance(row, CallRow)]

    def all_rows(self) -> Iterator[Row]:
        """Yield the overrides, the rows, and the rows' supplements."""
        if self.overrider:
            yield from self.overrider.overrides
        for row in self.rows:
            yield row
            if isinstance(row, CallRow):
                yield from row.supplements

    def thunks(self) -> list[Thunk]:
        return list({row.thunk.name: row.thunk for row in self.all_rows() if row.thunk}.values())


class Plan(Struct, frozen=True, kw_only=True):
    module: str
    umbrella: str  # the source that includes the headers
    headers: tuple[str, ...]  # every file that was read
    tables: list[Table]
    runtime_needs: dict[str, Need]  # the tables that no row names, and that the runtime looks for
    outcomes: dict[str, Outcome]  # by the declaration's key
    status_errors: list[str]  # the names of the exceptions that statuses raise
    prerequisites: list[Type]  # template instances that each shard instantiates first
    warnings: list[str]


def type_flags_where(conditions: dict[TypeFlag, object]) -> TypeFlag:
    """Return the flags whose conditions are true."""
    flags = NO_TYPE_FLAGS
    for flag, condition in conditions.items():
        if condition:
            flags |= flag
    return flags
