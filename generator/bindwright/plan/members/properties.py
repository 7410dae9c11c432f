"""Makes properties of getters and setters, where a rule asks for them."""

import re

from msgspec.structs import replace

from bindwright.plan.names import python_name
from bindwright.plan.tables import (
    Table,
)


def make_properties(table: Table) -> None:
    """Add a property for each getter that has a setter: `get_x` or `GetX` or `x`, with `set_x` or `SetX`."""
    methods = [entry for entry in table.entries if entry.verb == "method" and entry.signature]
    getters = {
        e.name: e for e in methods if e.signature and len(e.signature.parameters) == 1 and e.signature.returns != "None"
    }
    for name in dict.fromkeys(entry.name for entry in methods):
        found = re.fullmatch(r"[Ss]et(?:_|(?=[A-Z]))(\w+)", name)
        setters = [e for e in methods if e.name == name and e.signature and len(e.signature.parameters) == 2]
        if not found or not setters:
            continue
        stem = found[1]
        spellings = [prefix + stem for prefix in ("get_", "Get", "get", "is_", "Is", "is", "")] + [
            stem[0].lower() + stem[1:]
        ]
        getter = next((getters[spelling] for spelling in spellings if spelling in getters), None)
        if getter is None:
            continue
        own = getter.name if getter.name.lower() == stem.lower() else python_name(stem, snake_case=True)
        replaces = own == getter.name
        if replaces:
            table.entries = [entry for entry in table.entries if not (entry.verb == "method" and entry.name == own)]
        for verb, entry in [("get", getter)] + [("set", setter) for setter in setters]:
            spec = f"{verb} {own}({entry.spec.partition('(')[2]}"
            table.entries.append(
                replace(entry, spec=spec, body=entry.body if verb == "get" and replaces else "", extras=[])
            )
