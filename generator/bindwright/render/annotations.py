"""The lines of a stub, and how a table's annotations are spelled in them."""

import re
from collections.abc import Iterable

from msgspec import Struct

from bindwright.plan.tables import Table

_NAME = re.compile(r"@[\w.:]+|(?<![\w.])[A-Za-z]\w*")
_HELPER = re.compile("Buffer|Callable|Collection|Mapping|Iterator|Handle|Maybe|(Array|Sequence|Mapping|Set)View")
_BUILTIN = re.compile("int|float|bool|str|bytes|list|dict|set|tuple|type|object|complex|property|staticmethod")
_MOST_CONVERSIONS = 11  # past a few, the union would bury the signature


class Member(Struct):
    head: str
    decorators: list[str] = []
    doc: str = ""
    is_block: bool = False  # it ends in a colon and needs a body
    members: "list[Member]" = []


class Annotations:
    def __init__(self, module: str, names: Iterable[str], types: Iterable[Table]) -> None:
        """`names` holds all that the module binds, some of which may hide a built-in."""
        self._module = module
        self._hidden = set(filter(_BUILTIN.fullmatch, names))
        self._conversions = _find_conversions(types)

    def spell(self, annotation: str) -> str:
        return _NAME.sub(lambda found: self._spell_name(found[0]), annotation)

    def accepted(self, annotation: str) -> str:
        """Spell a parameter's, with all that converts to it."""

        def widen(found: re.Match[str]) -> str:
            return " | ".join([found[0], *self._conversions.get(found[0][1:], ())])

        is_exact = not self._conversions or annotation.startswith(("type[", "Callable"))
        return self.spell(annotation if is_exact else _NAME.sub(widen, annotation))

    def overridable(self, annotation: str) -> str:
        """An override has to accept only what C++ passes it, though the method itself takes more."""
        narrow = annotation.replace("str | bytes", "str | Maybe").replace("| None", "| Maybe")
        return self.spell("typing.Any" if "Collection[" in narrow or "Mapping[" in narrow else narrow)

    def _spell_name(self, name: str) -> str:
        if name[0] != "@":
            return f"_t.{name}" if _HELPER.fullmatch(name) else f"builtins.{name}" if name in self._hidden else name
        return name[1:].replace(":", ".") if ":" in name else f"{self._module}.{name[1:].lstrip('.')}".rstrip(".")


def _find_conversions(types: Iterable[Table]) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for table in types:
        for entry in table.entries:
            if entry.signature and entry.verb == "init" and "implicit" in entry.flags:
                source = entry.signature.parameters[0].annotation.removesuffix(" | None")
                found.setdefault(table.key, []).append(source)
            elif entry.signature and entry.verb == "@convert":
                found.setdefault(entry.signature.returns[1:], []).append(f"@{table.key}")
    return {
        key: list(dict.fromkeys(sources)) if len(sources) <= _MOST_CONVERSIONS else ["typing.Any"]
        for key, sources in found.items()
    }
