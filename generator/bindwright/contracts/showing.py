"""How is a contract shown? As JSON in the report, and as a rule that can be pasted into a preset."""

import json
import linecache
from pathlib import Path
from typing import Any

import msgspec

from bindwright.contracts.facts import Contract, Fact


def as_json(contract: Contract) -> list[dict[str, Any]]:
    return [
        {"of": fact.of, "key": fact.key, "value": msgspec.to_builtins(fact.value), "evidence": fact.evidence}
        for fact in contract.facts
    ]


def as_toml(match: str, contract: Contract) -> str:
    """`match` selects the declaration, as its `id` does."""
    lines = ["[[rule]]", f"match = {_toml(match)}"]
    lines += [f"{setting(fact)}  # {reason(fact)}" for fact in contract.facts if fact.key != "before"]
    if checks := [fact for fact in contract.facts if fact.key == "before"]:
        lines += [
            "inferred_checks = false",
            "before = [",
            *(f"  {_toml(f.value)},  # {reason(f)}" for f in checks),
            "]",
        ]
    return "\n".join(lines)


def setting(fact: Fact) -> str:
    """Return the line of a rule that says a fact, and so the one to change to override it."""
    table = "" if fact.of == "call" else f"params.{fact.of}." if isinstance(fact.of, int) else f"{fact.of}."
    return f"{table}{fact.key} = {_toml(fact.value)}"


def reason(fact: Fact) -> str:
    if not fact.site:
        return "unknown: an open question" if fact.is_open else fact.evidence
    quote = fact.quote or linecache.getline(fact.site.path, fact.site.line)
    return f"{fact.evidence}, {Path(fact.site.path).name}:{fact.site.line}: {' '.join(quote.split())}"


def _toml(value: object) -> str:
    plain = msgspec.to_builtins(value)
    if isinstance(plain, dict):
        return "{ " + ", ".join(f"{key} = {_toml(item)}" for key, item in plain.items()) + " }"
    return json.dumps(plain, ensure_ascii=False)  # TOML has no surrogate pairs
