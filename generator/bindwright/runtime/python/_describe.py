"""Docstrings and signatures, read from the package's data on first use."""

from __future__ import annotations

import ast
import inspect
import json
from pathlib import Path
from typing import Any

from . import _support, _templates
from ._signatures import parameter_text, signature_text

_CONSTRUCTORS = ("init", "init_subclass")
_DATA: dict[str, Any] = json.loads(Path(__file__).with_name("_docs.json").read_bytes())


class _Text(str):
    """An annotation or default that shows without quotes."""

    __slots__ = ()

    def __repr__(self) -> str:
        return str(self)


def class_doc(key: str) -> str | None:
    return _DATA.get(key)


def _line(name: str, parameters: list[list[str]], returns: str, verb: str) -> str:
    verb, _, subscript = verb.partition(" ")
    name += subscript
    if verb not in ("def", "method", *_CONSTRUCTORS):
        return f"{name}: {returns}"
    return signature_text(name, (parameter_text(*parameter) for parameter in parameters), returns)


def _signature(parameters: list[list[str]], returns: str, verb: str) -> inspect.Signature:
    kind, empty = inspect.Parameter.POSITIONAL_OR_KEYWORD, inspect.Parameter.empty
    shown = [inspect.Parameter("self", kind)] if verb in _CONSTRUCTORS else []
    for name, annotation, default in parameters:
        value = ast.literal_eval(default) if default else empty
        shown.append(
            inspect.Parameter(name, kind, default=value, annotation=empty if name == "self" else _Text(annotation))
        )
    return inspect.Signature(shown, return_annotation=_Text(returns), __validate_parameters__=False)


def describe(attribute: str, scope: str, name: str) -> Any:
    if attribute in ("module", "qualname"):
        module, classes = _support.package, [part for part in scope.split(".") if part]
        while classes and inspect.ismodule(inner := getattr(module, classes[0], None)):
            module, classes = inner, classes[1:]
        return module.__name__ if attribute == "module" else ".".join([*classes, name])
    overloads = list(filter(None, _DATA.get(f"{scope} {name}", [])))
    lines = list(dict.fromkeys(_line(name, *rest) for _, *rest in overloads))
    if attribute == "overloads":
        return lines
    if attribute == "signature":
        return _signature(*overloads[0][1:]) if len(lines) == 1 else None
    shown = (f"{_line(name, *rest)}\n\n{doc}".strip() for doc, *rest in overloads if rest[-1] != "set")
    return "\n\n".join(dict.fromkeys(shown))


def mismatch(
    function: Any, values: tuple[object, ...], names: tuple[str, ...] | None, why: str | None, nearest: int, unfit: str
) -> str:
    """`nearest` is the position of the overload that took most arguments, and `unfit` the one that it did not."""
    labels = [""] * (len(values) - len(names or ())) + [f"{name}=" for name in names or ()]
    given = ", ".join(label + type(value).__qualname__ for label, value in zip(labels, values, strict=True))
    lines, cause = function.__overloads__, f": {why}" if why else ""
    overloads = _DATA.get(function.__place__, [])
    overload = overloads[nearest] if 0 <= nearest < len(overloads) else None
    if overload and unfit != "self" and any(name == unfit for name, *_ in overload[1]):
        lines = list(dict.fromkeys([_line(function.__name__, *overload[1:]), *lines]))
        cause += f". The argument {unfit!r} does not fit"
    signatures = "".join(f"\n    {line}" for line in lines)
    is_method = any(one[-1].startswith("method") for one in overloads if one)
    advice = _templates.advice(function.__place__, values[is_method:])
    notes = "".join(f"\n  {note}" for note in (*_notes(function, values, why), advice) if note)
    return f"{function.__qualname__}() cannot be called with ({given}){cause}. It takes:{signatures}{notes}"


def _notes(function: Any, values: tuple[object, ...], why: str | None) -> list[str]:
    """Return the inferred facts that may have refused these arguments."""
    has_none = any(value is None for value in values)
    found = _DATA.get(f"{function.__place__} notes", [])
    return list(dict.fromkeys(note for key, note in found if (has_none if key == "nullable" else why)))
