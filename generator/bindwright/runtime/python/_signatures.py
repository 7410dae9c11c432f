"""How a signature is written. A built package uses this for docstrings and errors, and the generator may import it."""

from __future__ import annotations

from collections.abc import Iterable


def parameter_text(name: str, annotation: str, default: str | None) -> str:
    if name == "self":
        return name
    return f"{name}: {annotation} = {default}" if default else f"{name}: {annotation}"


def signature_text(name: str, parameters: Iterable[str], returns: str) -> str:
    return f"{name}({', '.join(parameters)}) -> {returns}"
