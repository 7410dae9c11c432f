"""Has libclang compile every thunk, so that the real compiler seldom has to run twice."""

from bindwright.model import Compiler
from bindwright.plan.pruning import prune
from bindwright.plan.tables import Plan, Table, Unbindable


def verify(plan: Plan, compiler: Compiler) -> Plan:
    plan = prune(plan, {})
    tables = plan.tables
    includes = {header for table in tables if table.kind != "caster" for header in table.all_includes}
    while tables:
        failures, spoiled = _try(tables, includes, compiler)
        # A bad override spoils the constructors of its subclass, so those are tried again without it.
        retried = {e.thunk for table in tables if table.key in spoiled for e in table.entries if e.name == "subclass"}
        plan = prune(plan, {thunk: verdict for thunk, verdict in failures.items() if thunk not in retried})
        tables = [table for table in plan.tables if table.key in spoiled]
    return plan


def _try(tables: list[Table], includes: set[str], compiler: Compiler) -> tuple[dict[str, Unbindable], set[str]]:
    """Return each thunk that does not compile, and the keys of the tables with an override among them."""
    lines = [
        (table, entry, code) for table in tables for entry, code in table.lines() if not (entry and entry.verified)
    ]
    tied = {
        index
        for index, (table, entry, code) in enumerate(lines)
        if table.trampoline and (not entry or entry.form == "member" or table.trampoline.name in code)
    }
    failures, spoiled = {}, set()
    for index, message in compiler.errors([code for *_, code in lines], includes, tied).items():
        table, entry, _ = lines[index]
        thunk = entry.thunk if entry else table.trampoline.name if table.trampoline else ""
        hint = "name the header that defines that type too" if "incomplete" in message else "an adapter function"
        failures[thunk] = Unbindable(f"it does not compile: {message}", hint, "does not compile")
        if entry and entry.form == "member":
            spoiled.add(table.key)
    return failures, spoiled
