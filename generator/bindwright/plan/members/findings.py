"""What the modules here yield: the tables of types, rows with their places, and what became of declarations."""

from collections.abc import Iterable, Iterator

from msgspec import Struct

from bindwright.model import Declaration
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.data.outcomes import Outcome, Unbindable
from bindwright.plan.data.rows import Row
from bindwright.plan.data.tables import Overrider, Table
from bindwright.plan.inventory import Inventory

MODULE_HEADER = "<module>"  # stands in for the header of what no header declares


class Member(Struct, frozen=True):
    scope: str  # the key of a type or a namespace
    row: Row | Overrider
    header: str = ""  # a namespace has a table for each header, so that each goes in its header's shard


Finding = Table | Member | Outcome  # of two outcomes for one declaration, the later holds
Findings = Iterator[Finding]


def attempt(declaration: Declaration, findings: Iterable[Finding]) -> Findings:
    """Skip the declaration, alone, if it proves unbindable on the way."""
    yield Outcome(declaration)
    try:
        yield from findings
    except Unbindable as verdict:
        yield Outcome(declaration, verdict.with_traceback(None))


def if_possible(findings: Iterable[Finding]) -> Findings:
    """For what no header declares, and so nobody misses."""
    try:
        yield from findings
    except Unbindable:
        return


def bind_call(inventory: Inventory, call: Call, header: str = "") -> Findings:
    for row in plan_call(inventory, call):
        yield Member(call.scope, row, header)
