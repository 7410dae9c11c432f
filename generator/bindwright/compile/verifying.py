"""Has libclang compile every thunk, so that the real compiler seldom has to run twice."""

from bindwright.model import Compiler
from bindwright.plan.data.outcomes import Cause, Unbindable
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
        if failures:
            plan = prune(plan, {name: verdict for name, verdict in failures.items() if name not in retried})
        tables = [table for table in plan.tables if table.key in spoiled]
    return plan


def _try(
    tables: list[Table], includes: set[str], compiler: Compiler, definitions: Definitions
) -> tuple[dict[str, Unbindable], set[str]]:
    """Return each thunk that does not compile, and the keys of the tables with an override among them."""
    pieces = [(table, piece) for table in tables for piece in definitions.of(table) if not piece.is_trusted]
    tied = {index for index, (_, piece) in enumerate(pieces) if piece.needs_overrider}
    failures, spoiled = {}, set()
    for index, message in compiler.errors([piece.text for _, piece in pieces], includes, tied).items():
        table, piece = pieces[index]
        hint = "name the header that defines that type too" if "incomplete" in message else "an adapter function"
        failures[piece.owner] = Unbindable(f"it does not compile: {message}", hint, Cause.DOES_NOT_COMPILE)
        if piece.is_override:
            spoiled.add(table.key)
    return failures, spoiled
