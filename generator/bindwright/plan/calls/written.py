"""Reads the C++ that rules write, for the little that the plan depends on."""

from collections.abc import Iterable

from bindwright.preset.schema import Rule, ValueRule


def text_in(rule: Rule, values: Iterable[ValueRule]) -> str:
    """Return all the C++ that the rules add to a call."""
    texts = [check if isinstance(check, str) else check.require for check in (*rule.before, *rule.after)]
    for value in values:
        texts += (text for text in (value.length, value.value, value.owned) if isinstance(text, str))
    return "\n".join(texts)


def checks_index(rule: Rule) -> bool:
    return any(
        "IndexError" in (check if isinstance(check, str) else check.raises) for check in (*rule.before, *rule.after)
    )


def invalidates(rule: Rule) -> bool:
    return any(isinstance(check, str) and "bwrt::invalidate(" in check for check in (*rule.before, *rule.after))
