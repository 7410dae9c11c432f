"""Takes out what does not compile or link, and then all that depended on it or that nothing uses."""

from collections.abc import Mapping

from msgspec.structs import replace

from bindwright.plan.tables import ALL, READ, Entry, Need, Outcome, Plan, Table, Unbindable

Failures = Mapping[str, Unbindable]  # by thunk


def prune(plan: Plan, failures: Failures) -> Plan:
    lost = dict(failures)
    dead: dict[str, Unbindable] = {}
    by_key = {table.key: table for table in plan.tables if table.kind != "namespace"}
    size = -1
    while size != len(dead) + len(lost):
        size = len(dead) + len(lost)
        for table in plan.tables if lost else ():
            _find_losses(table, lost, dead)
    needs = _find_needs(plan.tables, by_key, lost, dead)
    tables = []
    for table in plan.tables:
        if table.kind == "namespace" or (table.key in needs and table.key not in dead):
            tables.append(_without(table, needs.get(table.key, ALL), lost))
    return replace(plan, tables=tables, outcomes=_update_outcomes(plan, tables, lost, dead))


def _label(table: Table, entry: Entry) -> str:
    return entry.thunk or f"{table.key} {entry.spec}"


def _verdict(entry: Entry, lost: Failures, dead: Failures) -> Unbindable | None:
    if entry.thunk in lost:
        return lost[entry.thunk]
    essential = (lost[extra.thunk] for extra in entry.extras if extra.essential and extra.thunk in lost)
    return next((dead[key] for key in entry.needs if key in dead), None) or next(essential, None)


def _find_losses(table: Table, lost: dict[str, Unbindable], dead: dict[str, Unbindable]) -> None:
    verdicts = [dead[key] for key in (*table.part_keys, table.key.rpartition(".")[0] * table.is_named) if key in dead]
    for entry in table.all_entries():
        verdict = _verdict(entry, lost, dead)
        if table.trampoline and table.trampoline.name in entry.body and table.trampoline.name in lost:
            verdict = lost[table.trampoline.name]
        if verdict:
            lost[_label(table, entry)] = verdict
            verdicts += [verdict] * (entry.essential and not entry.spec.startswith("+"))
    if verdicts and table.kind != "namespace" and table.key not in dead:
        dead[table.key] = Unbindable(f"`{table.cpp}`: {verdicts[0].reason}", verdicts[0].hint, verdicts[0].cause)


def _find_needs(tables: list[Table], by_key: dict[str, Table], lost: Failures, dead: Failures) -> dict[str, Need]:
    """Find how each type is used, starting from all that has a name."""
    needs: dict[str, Need] = {}
    waiting: list[tuple[Table, Need]] = []

    def want(key: str, need: Need) -> None:
        need |= (ALL if Need.EDIT in need else need) | (READ if Need.VIEW in need else need)
        known = needs.get(key)
        if key not in dead and (known is None or need & ~known):
            needs[key] = need if known is None else known | need
            waiting.append((by_key[key], needs[key] if known is None else need & ~known))

    for table in tables:
        if table.kind == "namespace":
            waiting.append((table, ALL))
        elif table.is_named or table.key == "bytes_of_object":
            want(table.key, Need.IN if table.kind == "class" else ALL)
    while waiting:
        table, need = waiting.pop()
        for key in table.part_keys:
            want(key, need | Need.VIEW if table.kind == "span" and Need.OUT in need else need)
        for entry in table.all_entries():
            if entry.needs and entry.wanted & need and _label(table, entry) not in lost:
                for key, wanted in entry.needs.items():
                    # A class has all that it needs as soon as it is there, unless it is an element.
                    want(key, Need.IN if by_key[key].kind == "class" and table.kind != "function" else wanted)
    return needs


def _without(table: Table, need: Need, lost: Failures) -> Table:
    entries: list[Entry] = []
    for entry in table.entries:
        is_orphan = entry.verb == "set" and not (entries and entries[-1].name == entry.name)
        if entry.wanted & need and _label(table, entry) not in lost and not is_orphan:
            entries.append(
                replace(entry, extras=[e for e in entry.extras if e.thunk not in lost]) if entry.extras else entry
            )
    trampoline = table.trampoline
    if trampoline and any(entry.name == "subclass" for entry in entries):
        trampoline = replace(trampoline, overrides=[entry for entry in trampoline.overrides if entry.thunk not in lost])
    elif trampoline:
        entries, trampoline = [entry for entry in entries if entry.spec != "@destroy_subclass"], None
    return replace(table, entries=entries, trampoline=trampoline)


def _update_outcomes(plan: Plan, tables: list[Table], lost: Failures, dead: Failures) -> dict[str, Outcome]:
    bound: dict[str, str] = {}
    for table in tables:
        bound[table.declaration] = table.key
        for entry in table.entries:
            name = "__init__" if entry.verb in ("init", "@move") else entry.name
            for key in entry.declarations:
                bound.setdefault(key, f"{table.key}.{name}")
    verdicts = {table.declaration: dead[table.key] for table in plan.tables if table.key in dead}
    for table in plan.tables if lost else ():
        for entry in table.entries:
            verdict = lost.get(_label(table, entry)) or dead.get(table.key)
            verdicts |= dict.fromkeys(entry.declarations, verdict) if verdict else {}
    outcomes = {}
    for key, outcome in plan.outcomes.items():
        if key in bound:
            outcomes[key] = replace(outcome, python=bound[key].lstrip("."), skip=None)
        elif key in verdicts:
            outcomes[key] = replace(outcome, python="", skip=verdicts[key])
        else:
            outcomes[key] = outcome
    return outcomes
