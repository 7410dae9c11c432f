"""Reads the C++ that rules write, for the little that the plan depends on."""

import re
from collections.abc import Container, Iterable

from bindwright.cpp_text import PRIVATE_FIELD
from bindwright.preset.schema import Check, Rule, ValueRule

_ARITHMETIC = re.compile(r"[\w\s+*/()-]+")
_NAME = re.compile(r"\b[^\W\d]\w*")


def text_in(checks: Iterable[Check | str], values: Iterable[ValueRule]) -> str:
    """Return all the C++ that the rules add to a call."""
    texts = [check if isinstance(check, str) else check.require for check in checks]
    for value in values:
        texts += (text for text in (value.length, value.value, value.owned) if isinstance(text, str))
    text = "\n".join(texts)
    return f"{text}\nself" if PRIVATE_FIELD.search(text) else text  # such a field is one of `self`


def integers_in(expression: str, integers: Container[str]) -> tuple[str, ...]:
    """Return the names in an expression, if it is only arithmetic on these integers and on constants."""
    names = tuple(dict.fromkeys(_NAME.findall(expression)))
    return names if _ARITHMETIC.fullmatch(expression) and all(name in integers for name in names) else ()


def private_fields(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(PRIVATE_FIELD.findall(text)))


def checks_index(rule: Rule) -> bool:
    return any(
        "IndexError" in (check if isinstance(check, str) else check.raises) for check in (*rule.before, *rule.after)
    )


def invalidates(rule: Rule) -> bool:
    return any(isinstance(check, str) and "bwrt::invalidate(" in check for check in (*rule.before, *rule.after))
