"""A function that frees some call's results destroys its argument when Python calls it by hand, too."""

from collections.abc import Container

from msgspec.structs import replace

from bindwright.plan.data.call_code import CallCode, DeleterCode, Invocation
from bindwright.plan.data.rows import CallRow, Row
from bindwright.plan.data.tables import Table
from bindwright.vocabulary import UseFlag, Verb


def with_deleters_marked(tables: list[Table]) -> list[Table]:
    codes = (one.thunk.code for table in tables for row in table.call_rows for one in row.supplements if one.thunk)
    deleters = {code.function.removeprefix("::") for code in codes if isinstance(code, DeleterCode)}
    if not deleters:
        return tables
    return [replace(table, rows=tuple(_marked(row, deleters) for row in table.rows)) for table in tables]


def _marked(row: Row, deleters: Container[str]) -> Row:
    if not isinstance(row, CallRow) or row.verb is not Verb.DEF or len(row.parameters) != 1 or not row.thunk:
        return row
    code, (use,) = row.thunk.code, row.parameters
    if not isinstance(code, CallCode) or code.callee.invocation is not Invocation.FUNCTION or not code.callee.name:
        return row
    name = code.callee.name
    if (f"{name.owner.name}::{name.path}" if name.owner else name.path) not in deleters:
        return row
    use = use.minus(UseFlag.KEEP | UseFlag.MAY_TAKE | UseFlag.MOVES | UseFlag.RELEASES)
    return row if use.has(UseFlag.CONSUMED) else replace(row, parameters=(use.plus(UseFlag.DESTROYED),))
