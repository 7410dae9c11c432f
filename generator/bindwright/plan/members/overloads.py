"""Puts each name's overloads in order, and drops those that Python could never reach."""

import re

from bindwright.plan.context import Context
from bindwright.plan.tables import Entry, Table, Unbindable

_UNIMPORTANT = re.compile(r" (ref|ptr|nonnull|optional|keep|filled|lends|copied|recalls|sized|bytes|inout|\w+=\S*)")


def order(context: Context, table: Table) -> None:
    """Bring each name's entries together, best match first."""
    groups: dict[tuple[str, str], list[Entry]] = {}
    for index, entry in enumerate(table.entries):
        groups.setdefault((entry.verb, entry.name) if entry.is_function else ("", str(index)), []).append(entry)
    table.entries = []
    for overloads in groups.values():
        if len(overloads) == 1:
            table.entries += overloads
            continue
        seen: dict[str, Entry] = {}
        dropped: set[str] = set()
        for entry in sorted(overloads, key=lambda entry: entry.order):
            first = seen.setdefault(_python_form(entry), entry)
            if first is entry and entry.thunk not in dropped:
                table.entries.append(entry)
            elif entry.body:
                dropped.add(entry.thunk)
                _report_twin(context, entry, first)


def _python_form(entry: Entry) -> str:
    passed = (" ".join(words) for words in entry.parameters if {"out", "hidden"}.isdisjoint(words[1:]))
    forms = (_UNIMPORTANT.sub("", form).replace("strview", "string") for form in passed)
    listed = ",".join(re.sub(r"^(string|\S*[<\[]\S*) const", r"\1", form) for form in forms)
    return f"static {listed}" if "static" in entry.flags else listed


def _report_twin(context: Context, entry: Entry, first: Entry) -> None:
    if entry.declarations and first.declarations and entry.declarations[0] in context.outcomes:
        twin = first.declarations[0].partition(" ")[2]
        verdict = Unbindable(f"in Python it is the same as {twin}", "`name`, to give it a name of its own", "duplicate")
        context.outcomes[entry.declarations[0]].skip = verdict
