"""report.json: what became of every public declaration."""

import json
import re
from collections import Counter
from typing import Any

from bindwright.model import Function
from bindwright.plan.data.outcomes import Outcome
from bindwright.plan.data.rows import CallRow, DataRow, Row
from bindwright.plan.data.tables import Plan
from bindwright.render.annotations import plain, show_parameter
from bindwright.runtime.python._signatures import signature_text
from bindwright.vocabulary import TableKind, TypeFlag, Verb

_MACHINE_DETAIL = re.compile(r" at /[^\s)']*|\b(?:__cxx11|__1)::| \(aka '[^']*'\)")
_SHARED_KINDS = (TableKind.CLASS, TableKind.ENUM)


def _python_signature(row: Row) -> str:
    if isinstance(row, DataRow) and row.annotation and row.verb is not Verb.ALIAS:
        return f": {plain(row.annotation)}"
    if not isinstance(row, CallRow):
        return ""
    if not row.is_function:
        return f": {plain(row.returns)}"
    shown = (show_parameter(parameter, plain) for parameter in row.python_parameters)
    return signature_text("", shown, plain(row.returns))


def declarations(plan: Plan) -> list[dict[str, Any]]:
    signatures: dict[str, str] = {}
    for row in (row for table in plan.tables for row in table.rows):
        for key in row.declarations:
            if key not in signatures:
                signatures[key] = _python_signature(row)
    rows = [_row(outcome, signatures.get(key, "")) for key, outcome in plan.outcomes.items()]
    return sorted(
        rows, key=lambda row: (row["header"], row["line"], row["name"], row.get("signature", ""), row["kind"])
    )


def _row(outcome: Outcome, signature: str) -> dict[str, Any]:
    declaration, skip = outcome.declaration, outcome.skip
    is_function = isinstance(declaration, Function)
    row: dict[str, Any] = {
        "name": declaration.qualified if is_function else declaration.id,
        "kind": declaration.kind,
        "header": declaration.header,
        "line": declaration.line,
        "status": "skipped" if skip else "bound",
    }
    if isinstance(declaration, Function) and not declaration.template:
        row["signature"] = declaration.template_arguments + declaration.signature
    details = (
        {"reason": _MACHINE_DETAIL.sub("", skip.reason), "cause": skip.cause, "hint": skip.hint}
        if skip
        else {"python": outcome.python + signature}
    )
    return row | {
        name: value for name, value in (details | {"note": outcome.note, "rules": outcome.rules}).items() if value
    }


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
