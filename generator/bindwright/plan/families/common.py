"""What the families of converted types share: how a table starts, and the value that goes with it."""

import zlib
from collections.abc import Iterable, Sequence

from bindwright.model import Kind, Type
from bindwright.plan.data import hints
from bindwright.plan.data.annotations import Annotation
from bindwright.plan.data.carriers import Carriage, Carrier
from bindwright.plan.data.outcomes import Unbindable
from bindwright.plan.data.rows import Operations, Row
from bindwright.plan.data.tables import NO_TYPE_FLAGS, Table
from bindwright.plan.data.type_code import Subject
from bindwright.plan.data.uses import Use
from bindwright.plan.data.values import COLLECTIONS, Value
from bindwright.plan.inventory import Inventory
from bindwright.vocabulary import MEMORY_KEY, Operation, TableKind, TypeFlag

# In a row, spaces and some punctuation have meanings.
_SAFE_IN_A_KEY = str.maketrans(" ()=|.", "_[]___")
# Assigning one of these never assigns what it holds.
_ALWAYS_ASSIGNABLE = (*COLLECTIONS, TableKind.UNIQUE, TableKind.SHARED, TableKind.SPAN)
# A thunk may name one of these, although the library's headers never do.
_HEADERS = {"std::vector": "vector", "std::basic_string": "string"}


class Draft:
    """The table of a type that is converted or viewed, while its family adds the rows."""

    def __init__(self, inventory: Inventory, kind: TableKind, subject: Subject) -> None:
        self.kind, self.type = kind, subject.type
        named = inventory.names.own_key(self.type.name)
        self.key = named or key_from_type(self.type)
        self.flags = NO_TYPE_FLAGS if named else TypeFlag.UNNAMED
        self.operations = Operations(self.key, subject)
        self.includes = [_HEADERS[self.type.template]] if self.type.template in _HEADERS else []
        self.rows: list[Row] = []
        if self.type.kind is not Kind.ARRAY:
            self.rows.append(self.operations.essential(Operation.DESTROY))

    @property
    def is_named(self) -> bool:
        return TypeFlag.UNNAMED not in self.flags

    def value(
        self,
        parts: Iterable[Use],
        holds: Sequence[Value],
        *,
        accepts: Annotation,
        gives: Annotation,
        live: Annotation | None = None,
        stub_base: Annotation | None = None,
    ) -> Value:
        """Finish the table. What can be done with the value follows from the values that it `holds`."""
        table = Table(
            kind=self.kind,
            key=self.key,
            type=self.type,
            parts=tuple(parts),
            flags=self.flags,
            rows=tuple(self.rows),
            includes=tuple(self.includes),
            stub_bases=(stub_base,) if stub_base else (),
        )
        return Value(
            key=self.key,
            kind=self.kind,
            carrier=Carrier(self.type, Carriage.TEMPORARY),
            accepts=accepts,
            gives=gives,
            live=live,
            has_table=True,
            table=table,
            points_to=frozenset().union(*(part.points_to for part in holds)),
            assignable=self.kind in _ALWAYS_ASSIGNABLE or all(part.assignable for part in holds),
            copyable=all(part.copyable for part in holds),
        )


def key_from_type(type: Type) -> str:
    if type.name == "bwrt::Span<unsigned char>":
        return MEMORY_KEY
    short = type.name.replace("std::", "").replace(", ", ",").replace(" *", "*").replace(" &", "&")
    key = short.translate(_SAFE_IN_A_KEY)
    # `Split<' '>` and `Split<'.'>` would otherwise have one key.
    return f"{key}{zlib.crc32(type.name.encode()):08x}" if "'" in key else key


def unsupported(type: Type) -> Unbindable:
    if type.is_standard:
        reason = f"`{type.name}` is of the standard library, and has no Python form"
        return Unbindable(reason, hints.CASTER)
    return Unbindable(f"`{type.name}` has no Python form", hints.ADAPTER)
