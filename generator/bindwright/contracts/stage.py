"""What is each declaration's contract? Starts from rules, attributes and comments, and asks each question in turn."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from bindwright.contracts import (
    conventions,
    extent,
    invalidation,
    keeping,
    lending,
    ownership,
    pointers,
    preconditions,
)
from bindwright.contracts.facts import Contract, Fact, Findings, Strength
from bindwright.contracts.subject import Library, Subject
from bindwright.evidence import Claim, Evidence, Of, Site
from bindwright.model import Declaration, Function, Kind, Parameter, Record, Variable
from bindwright.preset.schema import Rule, ValueRule

# Each may rely on the answers of those before it.
_QUESTIONS = (
    extent.infer,
    pointers.directions,
    pointers.nulls,
    pointers.user_data,
    ownership.infer,
    keeping.infer,
    lending.infer,
    invalidation.infer,
)
_NAMING_A_PARAMETER = ("count", "end", "user_data", "adopted_by", "kept_by")
_NO_VALUE_RULE = ValueRule()

RuleOf = Callable[[Declaration], Rule]
ParameterRuleOf = Callable[[Rule, Parameter, int], ValueRule]


def infer_contracts(
    declarations: Sequence[Declaration], evidence: Evidence, rule_of: RuleOf, parameter_rule_of: ParameterRuleOf
) -> "Contracts":
    """`declarations` are all the functions, variables and classes that are to be bound."""
    functions = [d for d in declarations if isinstance(d, Function) and not d.template and not d.deleted]
    records = [d for d in declarations if isinstance(d, Record)]
    evidence.prepare(functions, [record.type for record in records])
    ruled = {record.type.name: rule_of(record) for record in records}
    holds_pointers = {name: rule.holds_pointers for name, rule in ruled.items() if rule.holds_pointers is not None}
    deleters = {name: rule.deleter for name, rule in ruled.items() if rule.deleter}
    return Contracts(Library(evidence, functions, holds_pointers), deleters, rule_of, parameter_rule_of)


class Contracts:
    """Works each out when it is first asked for, so a function that the planner makes up can have one too."""

    def __init__(
        self, library: Library, deleters: dict[str, str], rule_of: RuleOf, parameter_rule_of: ParameterRuleOf
    ) -> None:
        self._library, self._deleters = library, deleters
        self._rule_of, self._parameter_rule_of = rule_of, parameter_rule_of
        self._known: dict[str, Contract] = {}

    def of(self, declaration: Declaration) -> Contract:
        key = declaration.key
        if key not in self._known:
            self._known[key] = self.under(declaration, self._rule_of(declaration))
        return self._known[key]

    def under(self, declaration: Declaration, rule: Rule) -> Contract:
        """Return the contract that a declaration has under a rule other than the preset's."""
        found, checks = Findings(), []
        parameters = declaration.parameters if isinstance(declaration, Function) else ()
        names = [parameter.name for parameter in parameters]
        found.add(_ruled("self", rule.this, names))
        found.add(_ruled("result", rule.result, names))
        for at, parameter in enumerate(parameters):
            found.add(_ruled(at, self._parameter_rule_of(rule, parameter, at), names))
        if isinstance(declaration, Function):
            checks = self._ask(declaration, rule, found)
        elif isinstance(declaration, Variable):
            found.add(self._of_field(declaration))
        elif (
            isinstance(declaration, Record)
            and rule.copyable is None
            and ownership.would_free_twice(self._library, declaration.type)
        ):
            found.add([Fact("call", "copyable", False, "body")])
        return _folded(rule, len(parameters), [*found.facts.values(), *checks])

    def _ask(self, function: Function, rule: Rule, found: Findings) -> list[Fact]:
        library, evidence = self._library, self._library.evidence
        found.add(_claimed(function, evidence.attributes(function), "attribute"))
        found.add(_claimed(function, evidence.comments(function), "comment"))
        only = function.parameters[0].type if len(function.parameters) == 1 else None
        if only and only.parts and self._deleters.get(only.target.name) in (function.name, function.qualified):
            found.add([Fact(0, "destroyed", True, "rule")])
        owner = None if function.role == "function" or function.static else evidence.class_named(function.scope)
        key = evidence.key(function)
        summary = library.summaries.of(key) if key else None
        proof = None if evidence.can_be_overridden(function) else summary
        subject = Subject(function, library, owner, summary, proof, found)
        for question in _QUESTIONS:
            found.add(question(subject))
        return [] if rule.inferred_checks is False else list(preconditions.infer(subject))

    def _of_field(self, variable: Variable) -> Iterator[Fact]:
        owner = self._library.evidence.class_named(variable.scope) if variable.field else None
        if not owner or variable.type.kind is not Kind.POINTER or variable.in_union:
            return
        yield from _claimed(variable, self._library.evidence.attributes(variable), "attribute")
        fields = [Parameter(field.name, field.type) for field in self._library.fields(owner) if field.is_public]
        for at, count in conventions.find_counts(fields).items():
            if fields[at].name == variable.name and abs(at - count) == 1 and fields[count].type.kind is Kind.INT:
                yield Fact("result", "length", f"self.{fields[count].name}", "convention")


def _claimed(declaration: Declaration, claims: Sequence[Claim], evidence: Strength) -> Iterator[Fact]:
    return (Fact(c.of, c.key, c.value, evidence, Site(declaration.header, declaration.line), c.quote) for c in claims)


def _position(value: Any, names: list[str]) -> Any:
    if isinstance(value, list):
        return [_position(item, names) for item in value]
    if not isinstance(value, str) or value in ("self", "module", "result"):
        return value
    return int(value) if value.isdigit() else names.index(value) if value in names else value


def _ruled(of: Of, rule: ValueRule | None, names: list[str]) -> Iterator[Fact]:
    for key, value in asdict(rule).items() if rule and rule != _NO_VALUE_RULE else ():
        if value is not None and not (key == "count" and value is True):
            yield Fact(of, key, _position(value, names) if key in _NAMING_A_PARAMETER else value, "rule")


def _folded(rule: Rule, parameter_count: int, facts: list[Fact]) -> Contract:
    def values(of: Of) -> dict[str, Any]:
        return {fact.key: fact.value for fact in facts if fact.of == of and fact.key != "before"}

    before = [*(fact.value for fact in facts if fact.key == "before"), *rule.before]
    this, result = ValueRule(**values("self")), ValueRule(**values("result"))
    whole = replace(rule, this=this, result=result, before=before, **values("call"))
    return Contract(tuple(facts), whole, tuple(ValueRule(**values(at)) for at in range(parameter_count)))
