"""Finds the thunks behind the real compiler's errors, and behind missing symbols."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path

from bindwright.library import system
from bindwright.plan.data import hints
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.render.cpp.sources import Source

_THUNK = re.compile(r"_ZL\d+(bw_\w+?_[0-9a-f]{8}(?:_(?:default|deleter)\d+)?)P")


def refusal(message: str) -> Unbindable:
    return Unbindable(f"the compiler refused it: {message}", hints.ADAPTER, Cause.COMPILER)


def refused_thunks(output: str, sources: Mapping[str, Source]) -> dict[str, Unbindable]:
    owners = {name: source.owners_of_lines() for name, source in sources.items()}
    refused: dict[str, Unbindable] = {}
    messages = output.splitlines()
    errors = [(at, line.partition("error: ")[2]) for at, line in enumerate(messages) if "error: " in line]
    for at, line in enumerate(messages) if errors else ():
        place = re.search(r"(?:^|inlined from .* at )(?:\./)?(\w+\.cc):(\d+):\d+", line)
        is_note = "note:" in line
        if not place or place[1] not in owners or (is_note and not re.search("(requested|required) here", line)):
            continue
        # GCC names the user before the error, and clang in a note after it.
        _, message = min(errors, key=lambda error: (error[0] > at if is_note else error[0] < at, abs(error[0] - at)))
        if thunk := owners[place[1]][int(place[2]) - 1]:
            refused.setdefault(thunk, refusal(message))
    return refused


def thunks_needing(missing: set[str], objects: Iterable[Path]) -> dict[str, Unbindable]:
    """Each function is a section of its own, so relocations lead from a symbol back to every thunk that needs it."""
    found: dict[str, Unbindable] = {}
    for path in objects:
        if missing.isdisjoint(system.symbol_table(path).undefined):
            continue
        users, names = system.section_references(path)
        for symbol in sorted(missing & users.keys()):
            verdict = Unbindable(f"it needs {symbol}, which no library exports", hints.LINK, Cause.NOT_EXPORTED)
            reached, waiting = {symbol}, [symbol]
            while waiting:
                for section in users.get(waiting.pop(), set()) - reached:
                    reached.add(section)
                    thunks = [thunk for name in names[section] if (thunk := _thunk_of(name))]
                    found |= {thunk: verdict for thunk in thunks if thunk not in found}
                    if not thunks:
                        waiting += [section, *names[section]]
    return found


def _thunk_of(symbol: str) -> str | None:
    found = _THUNK.match(symbol)
    return found[1] if found else None
