"""The C++ sources: an umbrella header, the shards, and the list of them."""

import zlib
from collections.abc import Sequence

from bindwright.plan.tables import Plan, Table
from bindwright.render.jinja import render

UMBRELLA = "bindwright_library.h"
CASTERS = "casters"
_THUNKS_PER_SHARD = 2500


def umbrella(headers: Sequence[str], adapters: Sequence[str], is_c: bool) -> str:
    return render("library.h", headers=headers, adapters=adapters, is_c=is_c)


def assign_shards(plan: Plan) -> dict[tuple[str, str], str]:
    """A table's shard depends only on its header, so that one change recompiles one shard."""
    thunks = sum(bool(entry.body) for table in plan.tables for entry in table.entries)
    count = 1 << (max(thunks - 1, 0) // _THUNKS_PER_SHARD).bit_length()
    return {
        (table.key, table.header): CASTERS
        if table.kind == "caster"
        else f"shard{zlib.crc32((table.header or table.key).encode()) % count:02}"
        for table in plan.tables
    }


def sources(plan: Plan, assigned: dict[tuple[str, str], str]) -> dict[str, str]:
    shards: dict[str, list[Table]] = {}
    for table in plan.tables:
        if table.entries or table.flags or table.kind != "namespace":
            shards.setdefault(assigned[table.key, table.header], []).append(table)
    files = {UMBRELLA: plan.umbrella, "module.cc": render("module.cc", shards=sorted(shards))}
    for name, tables in shards.items():
        includes = sorted({header for table in tables for header in table.all_includes})
        files[f"{name}.cc"] = render(
            "shard.cc",
            name=name,
            umbrella=UMBRELLA,
            includes=includes,
            prerequisites=plan.prerequisites,
            tables=tables,
        )
    return files
