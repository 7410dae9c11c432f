"""What is a contract? Facts, each a rule's key and value with its evidence, of which the strongest wins."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct

from bindwright.evidence import Of, Site
from bindwright.preset.schema import Rule, ValueRule

Strength = Literal["rule", "attribute", "body", "comment", "fields", "convention", "unknown"]
_STRONGEST_FIRST = ("rule", "attribute", "body", "comment", "fields", "convention", "unknown")


class Fact(Struct, frozen=True):
    of: Of
    key: str
    value: Any
    evidence: Strength
    site: Site | None = None
    quote: str = ""  # if empty, the line at `site` is the evidence

    @property
    def is_open(self) -> bool:
        return self.evidence == "unknown"


class Contract(Struct, frozen=True):
    facts: tuple[Fact, ...]
    rule: Rule  # the preset's, with the facts about `self`, the result and the call folded in
    parameters: tuple[ValueRule, ...]  # by position; each names other parameters by position too

    @property
    def is_open(self) -> bool:
        return any(fact.is_open for fact in self.facts)

    def fact(self, of: Of, key: str) -> Fact | None:
        return next((fact for fact in self.facts if (fact.of, fact.key) == (of, key)), None)


class Findings:
    """The strongest fact so far for each key. Among equals, the first stays."""

    def __init__(self) -> None:
        self.facts: dict[tuple[Of, str], Fact] = {}

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            old = self.facts.get((fact.of, fact.key))
            if old is None or _STRONGEST_FIRST.index(fact.evidence) < _STRONGEST_FIRST.index(old.evidence):
                self.facts[fact.of, fact.key] = fact

    def value(self, of: Of, key: str) -> Any:
        fact = self.facts.get((of, key))
        return fact and fact.value

    def says(self, of: Of, *keys: str, by: tuple[Strength, ...] | None = None) -> bool:
        for key in keys:
            fact = self.facts.get((of, key))
            if fact and (by is None or fact.evidence in by):
                return True
        return False

    def withdraw(self, of: Of, key: str) -> Fact | None:
        """Take out what an attribute or a comment claimed, so that a question can weigh it. A rule stays."""
        return None if self.says(of, key, by=("rule",)) else self.facts.pop((of, key), None)
