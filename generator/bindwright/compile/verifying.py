"""Has libclang compile every thunk, so that the real compiler seldom has to run twice."""

from collections.abc import Container

from msgspec.structs import replace

from bindwright.model import Compiler
from bindwright.plan.data import hints
from bindwright.plan.data.outcomes import Cause, Unbindable
from bindwright.plan.data.rows import Row
from bindwright.plan.data.tables import Plan, Table
from bindwright.plan.pruning import prune
from bindwright.render.cpp.pieces import Definitions
from bindwright.vocabulary import TableKind, Verb


def verify(plan: Plan, compiler: Compiler, definitions: Definitions) -> Plan:
    """Return the plan less what does not compile."""
    tables = plan.tables
    includes = {header for table in tables if table.kind is not TableKind.CASTER for header in table.all_includes}
    while tables:
        failures, spoiled = _try(tables, includes, compiler, definitions)
        # A bad override spoils the constructors of its overrider, so those are tried again without it.
        rows = (row for table in tables if table.key in spoiled for row in table.call_rows)
        retried = {row.thunk.name for row in rows if row.thunk and row.verb is Verb.INIT_SUBCLASS}
        lost = {name: verdict for name, verdict in failures.items() if name not in retried}
        again = spoiled | {
            t.key for t in tables if lost and any(one.fallback and one.name in lost for one in t.thunks())
        }
        if failures:
            plan = prune(replace(plan, tables=[_with_fallbacks(table, lost) for table in plan.tables]), lost)
        tables = [table for table in plan.tables if table.key in again]
    return plan


def _with_fallbacks(table: Table, failed: Container[str]) -> Table:
    def working(row: Row) -> Row:
        thunk = row.thunk
        return replace(row, thunk=thunk.fallback) if thunk and thunk.fallback and thunk.name in failed else row

    return replace(table, rows=tuple(map(working, table.rows)))


def _try(
    tables: list[Table], includes: set[str], compiler: Compiler, definitions: Definitions
) -> tuple[dict[str, Unbindable], set[str]]:
    """Return each thunk that does not compile, and the keys of the tables with an override among them."""
    pieces = [(table, piece) for table in tables for piece in definitions.of(table) if not piece.is_trusted]
    tied = {index for index, (_, piece) in enumerate(pieces) if piece.needs_overrider}
    failures, spoiled = {}, set()
    for index, message in compiler.errors([piece.text for _, piece in pieces], includes, tied).items():
        table, piece = pieces[index]
        hint = hints.HEADER if "incomplete" in message else hints.ADAPTER
        failures[piece.owner] = Unbindable(f"it does not compile: {message}", hint, Cause.DOES_NOT_COMPILE)
        if piece.is_override:
            spoiled.add(table.key)
    return failures, spoiled
