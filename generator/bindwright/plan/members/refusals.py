"""The rows that explain what was skipped. They are made afresh after each pruning, since that may skip more.

A skipped name raises an AttributeError that says why. A skipped overload still takes its calls, and raises, because
another overload would quietly do something else with the arguments.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from msgspec.structs import replace

from bindwright.model import Function, Kind, Parameter
from bindwright.plan.data.call_code import CallCode, Callee, Invocation, ResultCode, Returning
from bindwright.plan.data.outcomes import Cause, Outcome
from bindwright.plan.data.rows import CallRow, DataRow, OverloadOrder, Row, Thunk, identifier
from bindwright.plan.data.tables import Table
from bindwright.plan.data.uses import NO_FLAGS, NOT_PASSED, Use
from bindwright.plan.data.values import Rank
from bindwright.plan.families.scalars import number
from bindwright.plan.python_names import python_name, split_key
from bindwright.vocabulary import Builtin, TableKind, TypeFlag, UseFlag, Verb

_UNMISSED = (Cause.RULE, Cause.DUPLICATE, Cause.TEMPLATE, Cause.VARIADIC, Cause.NOT_NEEDED)
_TEXTS = ("std::string", "std::string_view", "const char *")
_BUILTINS = {builtin.key: builtin for builtin in Builtin}


def without_refusals(table: Table) -> Table:
    kept = tuple(row for row in table.rows if not _is_refusal(row))
    return table if len(kept) == len(table.rows) else replace(table, rows=kept)


def missing_names(tables: Iterable[Table], outcomes: Iterable[Outcome]) -> dict[tuple[str, str], Outcome]:
    """Return, by scope and name, the first skipped declaration of each name that Python does not have."""
    present = {(table.key, row.name) for table in tables for row in table.rows if not _is_refusal(row)}
    present |= {split_key(table.key) for table in tables if table.is_named}
    scopes = {table.key for table in tables if table.is_named and TypeFlag.EXCEPTION not in table.flags}
    found: dict[tuple[str, str], Outcome] = {}
    for outcome in outcomes:
        if outcome.skip and outcome.home and outcome.home not in present and outcome.home[0] in scopes:
            found.setdefault(outcome.home, outcome)
    return {home: outcome for home, outcome in found.items() if home[1].isidentifier() and not home[1].startswith("__")}


def with_refusals(tables: list[Table], outcomes: Collection[Outcome]) -> list[Table]:
    missing: dict[str, list[str]] = {}
    for scope, name in sorted(missing_names(tables, outcomes)):
        missing.setdefault(scope, []).append(name)
    skipped: dict[tuple[str, str], list[Outcome]] = {}
    for outcome in outcomes:
        if outcome.skip and outcome.skip.cause not in _UNMISSED and outcome.home:
            skipped.setdefault(outcome.home, []).append(outcome)
    types = {
        table.type.name: table for table in tables if table.kind in (TableKind.CLASS, TableKind.ENUM) and table.is_named
    }
    finished = []
    for table in tables:
        rows = list(table.rows)
        for name in {row.name: None for row in table.call_rows if row.is_function and (table.key, row.name) in skipped}:
            for outcome in skipped[table.key, name]:
                _add_refusal(rows, table, name, outcome, types)
        if names := missing.pop(table.key, None):
            listed = "" if table.kind is TableKind.NAMESPACE else ",".join(names)
            rows.append(DataRow(verb=Verb.SKIPPED, name=listed or "*", annotation=None))
        finished.append(replace(table, rows=tuple(rows)) if len(rows) > len(table.rows) else table)
    return finished


def _is_refusal(row: Row) -> bool:
    if isinstance(row, DataRow):
        return row.verb is Verb.SKIPPED
    code = row.thunk and row.thunk.code
    return isinstance(code, CallCode) and code.callee.invocation is Invocation.REFUSAL


def _add_refusal(rows: list[Row], table: Table, name: str, outcome: Outcome, types: Mapping[str, Table]) -> None:
    function = outcome.declaration
    if not isinstance(function, Function) or not outcome.skip:
        return
    verb = (
        Verb.INIT
        if function.role == "constructor"
        else Verb.DEF
        if function.role == "function" or function.static
        else Verb.METHOD
    )
    overloads = {
        at: row for at, row in enumerate(rows) if isinstance(row, CallRow) and (row.verb, row.name) == (verb, name)
    }
    described = [found for parameter in function.parameters if (found := _described(parameter, types))]
    uses = [use for use, _ in described]
    is_about_values = any(use.key in _BUILTINS for use in uses)  # an object never goes to another class's overload
    if not overloads or len(described) < len(function.parameters) or not is_about_values:
        return
    if any(_takes_without_loss(row, uses) for row in overloads.values()):
        return
    order = OverloadOrder(argument_ranks=(*(rank for _, rank in described), Rank.END))
    message = f"C++ would call {function.id}, which is not bound: {outcome.skip.explanation}"
    code = CallCode(Callee(Invocation.REFUSAL, text=message), (), ResultCode(Returning.NOTHING), is_void=True)
    this = [Use(table.key, UseFlag.REF | UseFlag.CONST, name="self")] if verb is Verb.METHOD else []
    thunk = Thunk(identifier(table.key, name, message), code, is_trusted=True)
    row = CallRow(verb=verb, name=name, parameters=(*this, *uses), thunk=thunk, order=order, is_shown=False)
    # It follows the overloads for other integers, which take only a number that they hold.
    later = (at for at, other in overloads.items() if other.order > order and not _takes_alike(other, uses))
    rows.insert(next(later, max(overloads) + 1), row)


def _described(parameter: Parameter, types: Mapping[str, Table]) -> tuple[Use, int] | None:
    """Return how a parameter is matched, and its rank, if it is a number, text or an object."""
    type = parameter.type.referent
    if parameter.type.kind is Kind.REFERENCE and not type.const and type.kind is not Kind.RECORD:
        return None
    name = python_name(parameter.name) or f"arg{parameter.position}"
    flags = UseFlag.OPTIONAL if parameter.default else NO_FLAGS
    if type.is_number:
        value = number(type)
        return Use(value.key, flags, name=name), value.rank
    if type.name in _TEXTS:
        return Use(Builtin.STRING.key, flags, name=name), Rank.STRING_OF_TEMPLATE
    table = types.get(type.name)
    if table is None:
        return None
    is_class = table.kind is TableKind.CLASS
    return Use(
        table.key, flags | UseFlag.REF | UseFlag.CONST if is_class else flags, name=name
    ), -1 if is_class else Rank.ENUM


def _takes_without_loss(row: CallRow, wanted: Sequence[Use]) -> bool:
    passed = [use for use in row.parameters if use.name != "self" and not use.has(NOT_PASSED)]
    required = [use for use in wanted if not use.has(UseFlag.OPTIONAL)]
    has_defaults = all(use.has(UseFlag.OPTIONAL) or use.default for use in passed[len(wanted) :])
    return len(passed) >= len(required) and has_defaults and all(map(_holds, passed, wanted))


def _takes_alike(row: CallRow, wanted: Sequence[Use]) -> bool:
    passed = (use for use in row.parameters if use.name != "self" and not use.has(NOT_PASSED))
    kinds = ((_BUILTINS.get(one.key), _BUILTINS.get(other.key)) for one, other in zip(passed, wanted, strict=False))
    return all(one and other and one.kind is other.kind is TableKind.INT for one, other in kinds)


def _holds(bound: Use, wanted: Use) -> bool:
    one, other = _BUILTINS.get(bound.key), _BUILTINS.get(wanted.key)
    if one is None or other is None:
        return bound.key == wanted.key
    if other.kind is TableKind.STRING:
        return one.kind in (TableKind.STRING, TableKind.STRING_VIEW, TableKind.C_STRING)
    return one.kind is other.kind and one.size >= other.size
