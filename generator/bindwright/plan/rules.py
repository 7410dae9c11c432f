"""Matches a preset's rules to declarations, and folds those that match into one."""

import re
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cache
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from bindwright.errors import BindwrightError, suggestion
from bindwright.model import Declaration, Function, Parameter, Record, Type, Variable
from bindwright.plan.hierarchy import Hierarchy
from bindwright.plan.patterns import Pattern, fits_type
from bindwright.preset.loading import PlacedRule
from bindwright.preset.schema import Rule, ValueRule, as_list

NO_RULE = Rule(match="")
NO_VALUE_RULE = ValueRule()
_SELECTORS = ("match", "exclude", "derives", "under_comment", "returns", "beside")

Rules = TypeVar("Rules", bound=msgspec.Struct)


class Matched(msgspec.Struct, frozen=True):
    """Something that a rule matched."""

    name: str
    subject: Declaration | Type | str  # text names a scope
    rule: Rule  # with its captures filled in


class RuleUse(msgspec.Struct, frozen=True):
    placed: PlacedRule
    matches: list[Matched]
    is_whole: bool  # each of its patterns matched


def _compiled(placed: PlacedRule) -> tuple[PlacedRule, list[Pattern], list[Pattern]]:
    try:
        for key in placed.rule.params:
            _name_pattern(key)
        return placed, list(map(Pattern, as_list(placed.rule.match))), list(map(Pattern, as_list(placed.rule.exclude)))
    except re.error as error:
        cure = "A `{capture}` is a name that starts with a letter, and is used once."
        raise BindwrightError("this rule has a pattern that is not valid", cure, placed.where) from error


class RuleBook:
    """Each answer is worked out once. The book also notes what each pattern has matched, for `unmatched` and `uses`."""

    def __init__(self, rules: Sequence[PlacedRule], hierarchy: Hierarchy) -> None:
        self._rules = list(map(_compiled, rules))
        self._hierarchy = hierarchy
        self._matched: dict[Pattern, list[Matched]] = {}
        self._seen: set[str] = set()
        self._effects: dict[str, tuple[Rule, tuple[str, ...]]] = {}
        self._by_type: dict[str, Rule] = {}
        self._skipped_at: dict[str, str] = {}

    def of(self, declaration: Declaration) -> Rule:
        return self._effect(declaration)[0]

    def places(self, declaration: Declaration) -> tuple[str, ...]:
        return self._effect(declaration)[1]

    def skipped_at(self, declaration: Declaration) -> str:
        """Return the place of the rule that skips a declaration, if one does."""
        return self._skipped_at.get(declaration.id if isinstance(declaration, Record) else declaration.qualified, "")

    def of_type(self, type: Type) -> Rule:
        """Return what the rules say of a type by its name alone, before it is read."""
        return self._by_type.get(type.name) or self._of_name(type, type.name, type.template)

    def of_name(self, scope: str) -> Rule:
        return self._by_type.get(scope) or self._of_name(scope, scope)

    def _of_name(self, subject: Type | str, name: str, *more: str) -> Rule:
        self._by_type[name] = self._fold([name, *filter(None, more), *self._hierarchy.aliases(name)], subject)[0]
        return self._by_type[name]

    def uses(self) -> Iterator[RuleUse]:
        """Yield each of the preset's own rules that has matched something."""
        for placed, patterns, _ in self._rules:
            matches = [match for pattern in patterns for match in self._matched.get(pattern, ())]
            if matches and not placed.inherited:
                yield RuleUse(placed, matches, all(pattern in self._matched for pattern in patterns))

    def unmatched(self) -> list[str]:
        return [
            f"{placed.where}: {text!r} matches nothing. {suggestion(text.partition('(')[0], self._seen)}".strip()
            for placed, patterns, _ in self._rules
            for text, pattern in zip(as_list(placed.rule.match), patterns, strict=True)
            if pattern not in self._matched and not placed.inherited
        ]

    def _effect(self, declaration: Declaration) -> tuple[Rule, tuple[str, ...]]:
        if not self._rules:
            return NO_RULE, ()
        key = declaration.key
        if key not in self._effects:
            self._effects[key] = self._fold(self._names(declaration), declaration)
        return self._effects[key]

    def _names(self, declaration: Declaration) -> list[str]:
        if isinstance(declaration, Record):
            return [declaration.type.name, declaration.qualified, *self._hierarchy.aliases(declaration.type.name)]
        scope = declaration.scope
        scopes = self._hierarchy.aliases(scope) + ([scope.partition("<")[0]] if scope.endswith(">") else [])
        return [declaration.qualified, *(f"{other}::{declaration.name}" for other in scopes)]

    def _fold(self, names: list[str], subject: Declaration | Type | str) -> tuple[Rule, tuple[str, ...]]:
        declaration = subject if isinstance(subject, Declaration) else None
        self._seen.add(names[0])
        signature = declaration.signature if isinstance(declaration, Function) else ""
        folded, places = NO_RULE, []
        owner = declaration and (declaration.type.name if isinstance(declaration, Record) else declaration.scope)
        ancestors = self._hierarchy.ancestors(owner) if owner else ()
        for placed, patterns, exclusions in self._rules:
            if placed.rule.derives and placed.rule.derives not in ancestors:
                continue
            for pattern in patterns:
                found = pattern.match(names, signature)
                if not found or not self._qualifies(placed.rule, declaration, found):
                    continue
                if not any(exclusion.match(names, signature) for exclusion in exclusions):
                    rule = _fill_in(placed.rule, found.groupdict())
                    self._matched.setdefault(pattern, []).append(Matched(names[0], subject, rule))
                    folded = _merge(folded, rule)
                    places.append(placed.where)
                    if placed.rule.skip:
                        self._skipped_at[names[0]] = placed.where
                break
        return folded, tuple(places)

    def _qualifies(self, rule: Rule, declaration: Declaration | None, found: re.Match[str]) -> bool:
        if declaration is None:
            return not (rule.under_comment or rule.returns or rule.beside)
        if rule.beside and not self._hierarchy.declares(declaration.scope, _filled(rule.beside, found.groupdict())):
            return False
        if rule.returns:
            result = declaration.result if isinstance(declaration, Function) else None
            result = declaration.type if isinstance(declaration, Variable) else result
            if result is None or not any(fits_type(glob, result.spelling) for glob in as_list(rule.returns)):
                return False
        return not rule.under_comment or any(fnmatchcase(declaration.heading, g) for g in as_list(rule.under_comment))


def for_parameter(rule: Rule, parameter: Parameter, position: int) -> ValueRule:
    folded = NO_VALUE_RULE
    for key, value in rule.params.items():
        if selects(key, parameter, position):
            folded = _merge(folded, value)
    return folded


def selects(key: str, parameter: Parameter, position: int) -> bool:
    """A key of `params` is a name or glob, a position from 0, or a type in parentheses."""
    if key.startswith("("):
        return fits_type(key[1:-1], parameter.type.spelling)
    return key == str(position) or _name_pattern(key).match([parameter.name]) is not None


_name_pattern = cache(Pattern)


def _merge(earlier: Rules, later: Rules) -> Rules:
    changes: dict[str, Any] = {}
    for name, value in asdict(later).items():
        if value is None or name in _SELECTORS or value in ([], {}):
            continue
        old = getattr(earlier, name)
        if isinstance(old, ValueRule):
            value = _merge(old, value)
        elif name == "params":
            old = old or {}
            value = old | {key: _merge(old.get(key, NO_VALUE_RULE), new) for key, new in value.items()}
        elif name in ("before", "after", "methods"):
            value = (as_list(old) if name == "methods" else old) + (as_list(value) if name == "methods" else value)
        changes[name] = value
    return replace(earlier, **changes)


def _fill_in(rule: Rule, captures: dict[str, str]) -> Rule:
    if not captures:
        return rule
    return msgspec.json.decode(_filled(msgspec.json.encode(rule).decode(), captures), type=Rule)


def _filled(text: str, captures: dict[str, str]) -> str:
    for name, value in captures.items():
        text = text.replace(f"{{{name}}}", value)
    return text
