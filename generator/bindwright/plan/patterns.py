"""The patterns by which rules name declarations and types."""

import re
from collections.abc import Iterable
from functools import cache

_WILDCARD = re.compile(r"\*\*|\*|\{\w+\}|\{[^{}]*,[^{}]*\}")


def _without_spaces(signature: str) -> str:
    return re.sub(r"\s+", "", signature)


class Pattern:
    """A qualified name with `*`, `**`, `{a,b}` and `{capture}`, and perhaps a signature after it."""

    def __init__(self, text: str) -> None:
        name, self._signature = text.removeprefix("::"), ""
        if opening := re.search(r"(?<!operator)\(", name):
            name, self._signature = name[: opening.start()].strip(), _without_spaces(name[opening.start() :])
        pieces, end = [], 0
        for wildcard in _WILDCARD.finditer(name):
            if not name[: wildcard.start()].endswith("operator") or wildcard[0] != "*":
                pieces += [re.escape(name[end : wildcard.start()]), self._expand(wildcard[0])]
                end = wildcard.end()
        self._name = re.compile("".join(pieces) + re.escape(name[end:]))

    @staticmethod
    def _expand(wildcard: str) -> str:
        one_name = "(?:[^:<]|<.*>|<)"
        if "," in wildcard:
            options = (re.escape(o.strip()).replace(r"\*", f"{one_name}*") for o in wildcard[1:-1].split(","))
            return f"(?:{'|'.join(options)})"
        return {"**": ".*", "*": f"{one_name}*"}.get(wildcard) or rf"(?P<{wildcard[1:-1]}>\w+)"

    def match(self, names: Iterable[str], signature: str = "") -> re.Match[str] | None:
        for name in names:
            if found := self._name.fullmatch(name):
                return found if not self._signature or fits_type(self._signature, signature, "(const)?") else None
        return None


def fits_type(glob: str, spelling: str, ending: str = "") -> bool:
    """In a type or signature, `*` is a pointer and `...` is the wildcard."""
    return _type_pattern(glob, ending).fullmatch(spelling.replace(" ", "")) is not None


@cache
def _type_pattern(glob: str, ending: str) -> re.Pattern[str]:
    pieces = map(re.escape, _without_spaces(glob).replace(",...)", "...)").split("..."))
    return re.compile(".*".join(pieces) + ending)
