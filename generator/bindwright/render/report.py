"""report.json: what became of every public declaration."""

import json
import re
from collections import Counter
from typing import Any

from bindwright.contracts import showing
from bindwright.contracts.facts import Contract
from bindwright.model import Declaration, Function
from bindwright.plan.data.outcomes import MACHINE_DETAIL, Outcome
from bindwright.plan.data.rows import CallRow, DataRow, Row
from bindwright.plan.data.tables import Plan
from bindwright.plan.rules import NO_RULE
from bindwright.render.annotations import plain, show_parameter, subscript_of
from bindwright.runtime.python._signatures import signature_text
from bindwright.vocabulary import TableKind, TypeFlag, Verb

_FACTORY_NOTE = "It looks like a factory. If the caller owns the result, a rule should say `result.owned = true`."
_NO_FACTS = Contract((), NO_RULE, ())
_SHARED_KINDS = (TableKind.CLASS, TableKind.ENUM)


def _python_signature(row: Row) -> str:
    if isinstance(row, DataRow) and row.annotation and row.verb is not Verb.ALIAS:
        return f": {plain(row.annotation)}"
    if not isinstance(row, CallRow):
        return ""
    if not row.is_function:
        return f": {plain(row.returns)}"
    shown = (show_parameter(parameter, plain) for parameter in row.python_parameters)
    return signature_text(subscript_of(row), shown, plain(row.returns))


def declarations(plan: Plan, *, with_evidence: bool = False) -> list[dict[str, Any]]:
    """The evidence quotes the library's source, so it is shown to people and kept out of report.json."""
    first_rows: dict[str, Row] = {}
    for row in (row for table in plan.tables for row in table.rows):
        for key in row.declarations:
            first_rows.setdefault(key, row)
    rows = [_row(outcome, first_rows.get(key), with_evidence) for key, outcome in plan.outcomes.items()]
    return sorted(
        rows, key=lambda row: (row["header"], row["line"], row["name"], row.get("signature", ""), row["kind"])
    )


def _row(outcome: Outcome, bound_as: Row | None, with_evidence: bool) -> dict[str, Any]:
    declaration, skip = outcome.declaration, outcome.skip
    row: dict[str, Any] = {
        "name": declaration.qualified if isinstance(declaration, Function) else declaration.id,
        "kind": declaration.kind,
        "header": declaration.header,
        "line": declaration.line,
        "status": "skipped" if skip else "bound",
    }
    if isinstance(declaration, Function):
        row["signature"] = _signature(declaration)
    contract = None if skip else _contract_of(declaration, bound_as)
    details: dict[str, object]
    if skip:
        details = {
            "reason": MACHINE_DETAIL.sub("", skip.reason),
            "cause": skip.cause,
            "hint": skip.hint,
            "paste": outcome.rule_to_paste,
        }
    else:
        details = {"python": outcome.python + (_python_signature(bound_as) if bound_as else "")}
    details |= {"note": outcome.note or _note_on(contract), "rules": outcome.rules}
    row |= {name: value for name, value in details.items() if value}
    if contract:
        row["contract"] = showing.as_json(contract)
    if contract and contract.facts and with_evidence:
        match = declaration.qualified + declaration.signature if isinstance(declaration, Function) else declaration.id
        row["rule"] = showing.as_toml(match, contract)
    return row


def _signature(function: Function) -> str:
    if not function.template:
        return function.template_arguments + function.signature
    own = function.template.parameters
    names = {one.placeholder: one.name for one in own if one.name}
    listed = ", ".join((one.name or "auto") + "..." * one.is_pack for one in own if one.name or not one.has_default)
    return f"<{listed}>" + re.sub(
        r"\w+-parameter-\d+-\d+", lambda found: names.get(found[0], "auto"), function.signature
    )


def _contract_of(declaration: Declaration, bound_as: Row | None) -> Contract | None:
    """A row may also stand for other declarations, such as its template, which have no contract of their own."""
    is_its_own = bound_as is not None and bound_as.declarations[0] == declaration.key
    contract = bound_as.contract if isinstance(bound_as, CallRow) and is_its_own else None
    is_callable = isinstance(declaration, Function) and not declaration.template
    return contract or (_NO_FACTS if is_callable else None)


def _note_on(contract: Contract | None) -> str:
    owned = contract.fact("result", "owned") if contract else None
    return _FACTORY_NOTE if owned and owned.is_open else ""


def report(plan: Plan, made_with: dict[str, str], rows: list[dict[str, Any]]) -> str:
    """One declaration is one line, so that a change to it is one line of diff."""
    shared = (t for t in plan.tables if t.kind in _SHARED_KINDS and t.is_named and TypeFlag.PRIVATE not in t.flags)
    head = {
        "module": plan.module,
        "made_with": made_with,
        "counts": dict(Counter(sorted(row["status"] for row in rows))),
        "warnings": plan.warnings,
    }
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    types = ",\n".join(f"    {json.dumps(table.type.name)}: {json.dumps(table.key)}" for table in shared)
    listed = ",\n".join(f"    {json.dumps(row)}" for row in rows)
    return "\n".join(["{", *lines, '  "types": {', types, "  },", '  "declarations": [', listed, "  ]", "}", ""])
