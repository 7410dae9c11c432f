"""Makes properties of getters and setters, where a rule asks for them."""

import re
from collections.abc import Sequence

from msgspec.structs import replace

from bindwright.plan.data.annotations import NONE
from bindwright.plan.data.rows import CallRow, Row
from bindwright.plan.python_names import python_name
from bindwright.vocabulary import Verb

_SETTER = re.compile(r"[Ss]et(?:_|(?=[A-Z]))(\w+)")
_GETTER_PREFIXES = ("get_", "Get", "get", "is_", "Is", "is", "")


def with_properties(rows: Sequence[Row]) -> list[Row]:
    """Add a property for each getter that has a setter: `get_x` or `GetX` or `x`, with `set_x` or `SetX`."""
    methods = [row for row in rows if isinstance(row, CallRow) and row.verb is Verb.METHOD]
    getters = {row.name: row for row in methods if len(row.python_parameters) == 1 and row.returns != NONE}
    setters: dict[str, list[CallRow]] = {}
    for row in methods:
        if len(row.python_parameters) == 2 and (found := _SETTER.fullmatch(row.name)):
            setters.setdefault(found[1], []).append(row)
    added: list[Row] = []
    for stem, overloads in setters.items():
        spellings = [*(prefix + stem for prefix in _GETTER_PREFIXES), stem[0].lower() + stem[1:]]
        if getter := next((getters[spelling] for spelling in spellings if spelling in getters), None):
            name = getter.name if getter.name.lower() == stem.lower() else python_name(stem, snake_case=True)
            added.append(replace(getter, verb=Verb.GET, name=name))
            added += (replace(setter, verb=Verb.SET, name=name) for setter in overloads)
    # A getter with no prefix gives its name up to the property.
    taken = {row.name for row in added}
    replaced = [row for row in methods if row.name in taken and row.name in getters]
    return [*(row for row in rows if row not in replaced), *added]
