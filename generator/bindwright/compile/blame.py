"""Finds the thunks behind the real compiler's errors, and behind missing symbols."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from bindwright.library.symbols import BINUTILS
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.processes import attempt, run
from bindwright.render.cpp.sources import Source

_THUNK = re.compile(r"_ZL\d+(bw_\w+?_[0-9a-f]{8}(?:_(?:default|deleter)\d+)?)P")
_UNDEFINED = re.compile(
    r"undefined (?:reference to [`']|symbol: |hidden symbol: )([^\s',]+)|hidden symbol `([^']+)' isn't defined"
)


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
            refused.setdefault(
                thunk, Unbindable(f"the compiler refused it: {message}", "an adapter function", Cause.COMPILER)
            )
    return refused


def missing_in_link(output: str) -> set[str]:
    return {first or second for first, second in _UNDEFINED.findall(output)}


def missing_at_load(module: Path) -> set[str]:
    """Ask the loader. Python's own symbols are there once Python is."""
    _, output = attempt(["ldd", "-r", module], "Install the C library's tools.")
    own = (line for line in output.splitlines() if module.name in line)
    return {
        symbol
        for symbol in missing_in_link("\n".join(own))
        if not symbol.startswith(("Py", "_Py", "__asan", "__ubsan"))
    }


def thunks_needing(missing: set[str], objects: Iterable[Path]) -> dict[str, Unbindable]:
    """Each function is a section of its own, so relocations lead from a symbol back to every thunk that needs it."""
    found: dict[str, Unbindable] = {}
    for path in objects:
        if missing.isdisjoint(run(["nm", "-u", "--format=just-symbols", path], "nm failed", BINUTILS).split()):
            continue
        users, names = _references(path)
        for symbol in sorted(missing & users.keys()):
            verdict = Unbindable(
                f"it needs {symbol}, which no library exports", "link the library that defines it", Cause.NOT_EXPORTED
            )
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


def _references(path: Path) -> tuple[dict[str, set[str]], dict[str, list[str]]]:
    """Return the sections that use each symbol or section, and the symbols that each section defines."""
    users: dict[str, set[str]] = defaultdict(set)
    names: dict[str, list[str]] = defaultdict(list)
    section = ""
    for line in run(["objdump", "--syms", "--reloc", path], "objdump failed", BINUTILS).splitlines():
        if line.startswith("RELOCATION RECORDS FOR"):
            section = line[line.index("[") + 1 : line.rindex("]")]
        elif not section and "\t" in line:
            names[line.partition("\t")[0].split()[-1]].append(line.split()[-1])
        elif section and len(words := line.split()) == 3 and not section.startswith((".eh_frame", ".debug")):
            users[re.split(r"[+-]0x", words[2])[0]].add(section)
    return users, names
