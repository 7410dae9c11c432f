"""The C++ files: an umbrella header, the shards, and the list of them."""

import zlib
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from bindwright.plan.data.tables import Plan, Table
from bindwright.render.cpp.layout import lay_out
from bindwright.render.cpp.macros import macro
from bindwright.render.cpp.pieces import Definitions, Piece
from bindwright.render.cpp.specs import entries
from bindwright.render.jinja import render
from bindwright.vocabulary import TableKind

UMBRELLA = "bindwright_library.h"
CASTERS = "casters"
_THUNKS_PER_SHARD = 2500
_BETWEEN_PIECES = "\n\n"

Shards = Mapping[tuple[str, str], str]  # by a table's key and header


class Source(Struct, frozen=True):
    pieces: list[Piece]

    @property
    def text(self) -> str:
        return _BETWEEN_PIECES.join(piece.text for piece in self.pieces) + "\n"

    def owners_of_lines(self) -> list[str]:
        """Return the name of the thunk or overrider that each line belongs to, if any."""
        gap = _BETWEEN_PIECES.count("\n")
        return [piece.owner for piece in self.pieces for _ in range(piece.text.count("\n") + gap)]


def umbrella(headers: Sequence[str], adapters: Sequence[str], is_c: bool) -> str:
    return render("library.h", headers=headers, adapters=adapters, is_c=is_c)


def assign_shards(plan: Plan) -> Shards:
    """A table's shard depends only on its header, so that one change recompiles one shard."""
    thunks = sum(len(table.thunks()) for table in plan.tables)
    count = 1 << (max(thunks - 1, 0) // _THUNKS_PER_SHARD).bit_length()

    def shard_of(table: Table) -> str:
        if table.kind is TableKind.CASTER:
            return CASTERS
        return f"shard{zlib.crc32((table.header or table.key).encode()) % count:02}"

    return {(table.key, table.header): shard_of(table) for table in plan.tables}


def sources(plan: Plan, assigned: Shards, definitions: Definitions) -> dict[str, Source]:
    shards: dict[str, list[Table]] = {}
    for table in plan.tables:
        if table.rows or table.flags or table.kind is not TableKind.NAMESPACE:
            shards.setdefault(assigned[table.key, table.header], []).append(table)
    listing = render("module.cc", shards=sorted(shards))
    files = {UMBRELLA: Source([Piece(plan.umbrella.rstrip())]), "module.cc": Source([Piece(listing.rstrip())])}
    return files | {
        f"{name}.cc": Source(list(_shard(plan, name, found, definitions))) for name, found in shards.items()
    }


def _shard(plan: Plan, name: str, tables: list[Table], definitions: Definitions) -> Iterator[Piece]:
    includes = sorted({header for table in tables for header in table.all_includes})
    yield Piece(lay_out(macro("shard", "opening")(UMBRELLA, includes, plan.prerequisites)))
    for table in tables:
        yield Piece(lay_out(macro("shard", "heading")(table)))
        yield from definitions.of(table)
        yield Piece(lay_out(macro("shard", "rows")(table, entries(table))))
    yield Piece(lay_out(macro("shard", "closing")(name, tables)))
