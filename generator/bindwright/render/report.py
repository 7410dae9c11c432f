"""report.json: what became of every public declaration."""

import json
import re
from collections import Counter
from typing import Any

from bindwright.model import Function
from bindwright.plan.tables import Entry, Outcome, Plan
from bindwright.render.docs import plain

_MACHINE_DETAIL = re.compile(r" at /[^\s)']*|\b(?:__cxx11|__1)::| \(aka '[^']*'\)")


def _python_signature(entry: Entry) -> str:
    if entry.signature is None:
        return ""
    if not entry.is_function:
        return f": {plain(entry.signature.returns)}"
    shown = (parameter.shown(plain) for parameter in entry.signature.parameters)
    return f"({', '.join(shown)}) -> {plain(entry.signature.returns)}"


def declarations(plan: Plan) -> list[dict[str, Any]]:
    signatures: dict[str, str] = {}
    for table in plan.tables:
        for entry in table.entries:
            for key in entry.declarations:
                if key not in signatures:
                    signatures[key] = _python_signature(entry)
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
    shared = (t for t in plan.tables if t.kind in ("class", "enum") and t.is_named and "private" not in t.flags)
    head = {
        "module": plan.module,
        "made_with": made_with,
        "counts": dict(Counter(sorted(row["status"] for row in rows))),
        "warnings": plan.warnings,
    }
    lines = [f"  {json.dumps(key)}: {json.dumps(value)}," for key, value in head.items()]
    types = ",\n".join(f"    {json.dumps(table.cpp)}: {json.dumps(table.key)}" for table in shared)
    listed = ",\n".join(f"    {json.dumps(row)}" for row in rows)
    return "\n".join(["{", *lines, '  "types": {', types, "  },", '  "declarations": [', listed, "  ]", "}", ""])
