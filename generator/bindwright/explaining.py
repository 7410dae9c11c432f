"""Says how a C++ name was bound and with what contract, or why it was not."""

from textwrap import indent
from typing import Any

from bindwright.errors import BindwrightError, suggestion
from bindwright.plan.patterns import Pattern


def explanation(module: str, rows: list[dict[str, Any]], name: str) -> str:
    return "\n\n".join(_describe(module, row) for row in _matching(rows, name))


def open_questions(module: str, rows: list[dict[str, Any]]) -> str:
    """Explain each function whose contract has an open question."""
    unknown = [row for row in rows if any(fact["evidence"] == "unknown" for fact in row.get("contract", ()))]
    return "\n\n".join(_describe(module, row) for row in unknown) or "No function has an open question."


def _matching(rows: list[dict[str, Any]], name: str) -> list[dict[str, Any]]:
    for pattern in (Pattern(name), Pattern(f"**::{name}")):
        if found := [row for row in rows if pattern.match([row["name"]], row.get("signature", ""))]:
            return found
    close = suggestion(name, (row["name"] for row in rows))
    raise BindwrightError(
        f"the headers in scope declare no public {name}", close or "Give a qualified C++ name, or a glob."
    )


def _describe(module: str, row: dict[str, Any]) -> str:
    lines = [f"{row['name']}{row.get('signature', '')}", f"  {row['kind']} at {row['header']}:{row['line']}"]
    if row["status"] == "bound":
        lines.append(f"  bound as {module}.{row.get('python', '')}".rstrip("."))
    else:
        lines.append(f"  skipped: {row['reason']}")
    if hint := row.get("hint"):
        lines.append(f"  to bind it: {hint}")
        if "`" in hint:
            lines.append(f'  in a [[rule]] with match = "{row["name"]}"')
    if note := row.get("note"):
        lines.append(f"  note: {note}")
    if rules := row.get("rules"):
        lines.append(f"  rules: {', '.join(rules)}")
    if rule := row.get("rule"):
        lines += ["  its contract, as a rule:", indent(rule, "    ")]
    return "\n".join(lines)
