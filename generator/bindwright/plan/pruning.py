"""Takes out what does not compile or link, then all that depended on it, and then all that nothing uses."""

from collections.abc import Mapping

from msgspec.structs import replace

from bindwright.model import Declaration, Function
from bindwright.plan.data.outcomes import Outcome, Unbindable
from bindwright.plan.data.rows import CallRow, OperationRow, Row, SupplementRow, turned_off
from bindwright.plan.data.tables import Plan, Table
from bindwright.plan.data.uses import ALL, NO_NEED, READ, Need, needs_of
from bindwright.plan.members.refusals import with_refusals, without_refusals
from bindwright.plan.python_names import split_key
from bindwright.vocabulary import Operation, Supplement, TableKind, UseFlag, Verb

Failures = Mapping[str, Unbindable]  # by the name of a thunk or an overrider
_FREED = UseFlag.OWNED | UseFlag.PROVISIONAL | UseFlag.DELETABLE


def prune(plan: Plan, failures: Failures) -> Plan:
    plan = replace(plan, tables=list(map(without_refusals, plan.tables)))
    losses = _Losses(plan.tables, failures)
    needs = _find_needs(plan, losses)
    kept = [table for table in plan.tables if table.kind is TableKind.NAMESPACE or table.key in needs]
    tables = [_without_losses(table, needs.get(table.key, ALL), losses) for table in kept]
    outcomes = _update_outcomes(plan, tables, losses)
    return replace(plan, tables=with_refusals(tables, outcomes.values()), outcomes=outcomes)


class _Losses:
    """Says why a row or a type cannot be bound, given the thunks that failed."""

    def __init__(self, tables: list[Table], failures: Failures) -> None:
        self._failures = failures
        self.of_types: dict[str, Unbindable] = {}
        waiting = [table for table in tables if table.kind is not TableKind.NAMESPACE] if failures else []
        while lost := {table.key: verdict for table in waiting if (verdict := self._of_type(table))}:
            self.of_types |= lost
            waiting = [table for table in waiting if table.key not in lost]

    def of_row(self, table: Table, row: Row) -> Unbindable | None:
        if not self._failures:
            return None
        if row.needs_overrider and table.overrider and table.overrider.name in self._failures:
            return self._failures[table.overrider.name]
        if row.thunk and row.thunk.name in self._failures:
            return self._failures[row.thunk.name]
        for key in row.needs:
            if key in self.of_types:
                return self.of_types[key]
        supplements = row.supplements if isinstance(row, CallRow) else ()
        return next(filter(None, (self.of_row(table, one) for one in supplements if one.essential)), None)

    def _of_type(self, table: Table) -> Unbindable | None:
        relied_on = [*needs_of(table.parts), *([split_key(table.key)[0]] if table.is_named else [])]
        verdicts = [self.of_types.get(key) for key in relied_on]
        verdicts += [self.of_row(table, row) for row in table.rows if row.essential]
        verdict = next(filter(None, verdicts), None)
        return verdict and verdict.within(f"`{table.type.name}`")


def _find_needs(plan: Plan, losses: _Losses) -> dict[str, Need]:
    """Find how each type is used, starting from all that has a name."""
    types = {table.key: table for table in plan.tables if table.kind is not TableKind.NAMESPACE}
    needs: dict[str, Need] = {}
    waiting = [(table, ALL) for table in plan.tables if table.kind is TableKind.NAMESPACE]

    def want(key: str, need: Need) -> None:
        known = needs.get(key, NO_NEED)
        if need in known or key in losses.of_types:
            return
        need = ALL if Need.EDIT in need else need | READ if Need.VIEW in need else need
        needs[key] = known | need
        waiting.append((types[key], need & ~known))

    for table in types.values():
        if table.is_named:
            want(table.key, Need.IN if table.kind is TableKind.CLASS else ALL)
    for key, need in plan.runtime_needs.items():
        want(key, need)
    while waiting:
        table, added = waiting.pop()
        for key in needs_of(table.parts):
            # Even as a result, a span is a view.
            want(key, added | Need.VIEW if table.kind is TableKind.SPAN and Need.OUT in added else added)
        for row in table.all_rows():
            if row.needs and _is_wanted(row, added) and not losses.of_row(table, row):
                for key, need in row.needs.items():
                    # A class has all that it needs as soon as it is there, unless it is an element.
                    is_there = types[key].kind is TableKind.CLASS and table.kind is not TableKind.FUNCTION
                    want(key, Need.IN if is_there else need)
    return needs


def _is_wanted(row: Row, need: Need) -> bool:
    return row.wanted is ALL or bool(row.wanted & need)


def _without_losses(table: Table, need: Need, losses: _Losses) -> Table:
    rows: list[Row] = []
    for row in table.rows:
        if not _is_wanted(row, need):
            continue
        if losses.of_row(table, row):
            if isinstance(row, OperationRow) and row.operation is Operation.STORAGE:
                # The runtime has to know that there is a field which it cannot search.
                rows.append(replace(row, thunk=None))
            continue
        if isinstance(row, CallRow):
            has_lost_its_getter = row.verb is Verb.SET and not (rows and rows[-1].name == row.name)
            if has_lost_its_getter:
                continue
            for lost in [one for one in row.supplements if losses.of_row(table, one)]:
                row = _without_supplement(row, lost)
        rows.append(row)
    if any(row.name == "__iter__" for row in table.rows) and not any(row.name == "__iter__" for row in rows):
        rows.append(turned_off("__iter__"))  # or Python would count up through `__getitem__`, without end
    overrider = table.overrider
    if overrider and any(isinstance(row, CallRow) and row.verb is Verb.INIT_SUBCLASS for row in rows):
        overrider = replace(overrider, overrides=tuple(o for o in overrider.overrides if not losses.of_row(table, o)))
    elif overrider:
        overrider, rows = None, [row for row in rows if not row.needs_overrider]
    return replace(table, rows=tuple(rows), overrider=overrider)


def _without_supplement(row: CallRow, lost: SupplementRow) -> CallRow:
    """What has lost its deleter is never freed, because `delete` may be the wrong way to."""
    row = replace(row, supplements=tuple(one for one in row.supplements if one is not lost))
    if lost.supplement is not Supplement.DELETER:
        return row
    if not lost.parameter:
        return replace(row, result=row.result and row.result.minus(_FREED))
    parameters = (use.minus(_FREED) if use.name == lost.parameter else use for use in row.parameters)
    return replace(row, parameters=tuple(parameters))


def _update_outcomes(plan: Plan, kept: list[Table], losses: _Losses) -> dict[str, Outcome]:
    bound: dict[str, str] = {}
    for table in kept:
        bound[table.declaration] = table.key
        for row in table.rows:
            # The one operation that binds a declaration is MOVE, for a move constructor.
            name = "__init__" if isinstance(row, OperationRow) else row.name
            for key in row.declarations:
                bound.setdefault(key, f"{table.key}.{name}")
    lost: dict[str, Unbindable] = {}
    for table in plan.tables:
        of_type = losses.of_types.get(table.key)
        if of_type:
            lost[table.declaration] = of_type
        for row in table.rows:
            if verdict := losses.of_row(table, row) or of_type:
                first = plan.outcomes.get(row.declarations[0]) if row.declarations else None
                # A default instance says nothing of its template, which a rule may have better arguments for.
                lost |= dict.fromkeys(
                    row.declarations[:1] if first and _is_default(first.declaration) else row.declarations, verdict
                )
    outcomes = dict(plan.outcomes)
    for key, outcome in plan.outcomes.items():
        if key in bound:
            outcomes[key] = replace(outcome, python=bound[key].lstrip("."), skip=None)
        elif key in lost:
            outcomes[key] = replace(outcome, python="", skip=lost[key])
    # Nobody asked for a default instance, so one that cannot be bound is not missed.
    return {
        key: outcome for key, outcome in outcomes.items() if not (outcome.skip and _is_default(outcome.declaration))
    }


def _is_default(declaration: Declaration) -> bool:
    return isinstance(declaration, Function) and declaration.is_default_instance
