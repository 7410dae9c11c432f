"""What is each declaration's contract? Starts from rules, attributes and comments, and asks each question in turn."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from msgspec.structs import asdict, replace

from bindwright.contracts import (
    assertions,
    conventions,
    extent,
    indices,
    invalidation,
    keeping,
    lending,
    ownership,
    pointers,
    releasing,
    text,
    waiting,
)
from bindwright.contracts.facts import Contract, Fact, Findings, Strength
from bindwright.contracts.library import Library, is_indirect
from bindwright.contracts.subject import Subject
from bindwright.evidence import Claim, Evidence, Of, Site
from bindwright.model import Declaration, Function, Kind, Parameter, Record, Type, Variable
from bindwright.preset.schema import Rule, ValueRule

# Each may rely on the answers of those before it.
_ABOUT_PARAMETERS = (
    extent.of_parameters,
    pointers.directions,
    pointers.nulls,
    pointers.user_data,
    text.of_parameters,
    ownership.of_parameters,
    keeping.of_parameters,
    invalidation.of_parameters,
)
_ABOUT_SELF = (ownership.of_self, keeping.of_self, invalidation.of_self)
_ABOUT_THE_RESULT = (extent.of_result, text.of_result, ownership.of_result, lending.infer, invalidation.of_result)

_NAMING_A_PARAMETER = ("count", "end", "user_data", "adopted_by", "kept_by")
_NO_VALUE_RULE = ValueRule()

RuleOf = Callable[[Declaration], Rule]
ParameterRuleOf = Callable[[Rule, Parameter, int], ValueRule]


def infer_contracts(
    declarations: Sequence[Declaration],
    evidence: Evidence,
    rule_of: RuleOf,
    parameter_rule_of: ParameterRuleOf,
    *,
    may_have_threads: bool = False,
) -> "Contracts":
    """`declarations` are all the functions, variables and classes that are to be bound."""
    functions = [d for d in declarations if isinstance(d, Function) and not d.template and not d.deleted]
    records = [d for d in declarations if isinstance(d, Record)]
    classes = [record.type for record in records]
    evidence.prepare(functions, classes)
    ruled = {record.type.name: rule_of(record) for record in records}
    holds_pointers = {name: rule.holds_pointers for name, rule in ruled.items() if rule.holds_pointers is not None}
    deleters = {name: rule.deleter for name, rule in ruled.items() if rule.deleter}
    library = Library(evidence, functions, classes, holds_pointers)
    return Contracts(library, deleters, rule_of, parameter_rule_of, may_have_threads)


class Contracts:
    """Works each out when it is first asked for, so a function that the planner makes up can have one too."""

    def __init__(
        self,
        library: Library,
        deleters: dict[str, str],
        rule_of: RuleOf,
        parameter_rule_of: ParameterRuleOf,
        may_have_threads: bool,
    ) -> None:
        self._may_have_threads = may_have_threads
        self._library, self._deleters = library, deleters
        self._rule_of, self._parameter_rule_of = rule_of, parameter_rule_of
        self._known: dict[str, Contract] = {}
        self._subjects: dict[str, Subject] = {}  # under the preset's rules
        self._keeping_in_fields: dict[str, bool] = {}  # by class

    def of(self, declaration: Declaration) -> Contract:
        key = declaration.key
        if key not in self._known:
            rule = self._rule_of(declaration)
            if isinstance(declaration, Function):
                self._known[key] = self._of_function(self._subject(declaration), rule)
            else:
                self._known[key] = self.under(declaration, rule)
        return self._known[key]

    def under(self, declaration: Declaration, rule: Rule) -> Contract:
        """Return the contract that a declaration has under a rule other than the preset's."""
        if isinstance(declaration, Function):
            return self._of_function(self._ask(declaration, rule), rule)
        found = self._ruled(rule, ())
        if isinstance(declaration, Variable):
            found.add(self._of_field(declaration))
        elif isinstance(declaration, Record):
            if self._must_not_be_copied(declaration, rule):
                found.add([Fact("call", "copyable", False, "body")])
            found.add(waiting.of_class(self._library, declaration.type, may_have_threads=self._may_have_threads))
        return _folded(rule, 0, list(found.facts.values()))

    def _of_function(self, subject: Subject, rule: Rule) -> Contract:
        # This one depends on the answers for other functions, so it is asked apart from those.
        subject.found.add(releasing.infer(subject, self._keeps_in_fields))
        subject.found.add(waiting.of_function(self._library, subject.function, may_have_threads=self._may_have_threads))
        checks = [] if rule.inferred_checks is False else [*assertions.infer(subject), *indices.infer(subject)]
        return _folded(rule, len(subject.types), [*subject.found.facts.values(), *checks])

    def _subject(self, function: Function) -> Subject:
        if function.key not in self._subjects:
            self._subjects[function.key] = self._ask(function, self._rule_of(function))
        return self._subjects[function.key]

    def _keeps_in_fields(self, type: Type) -> bool:
        if type.name not in self._keeping_in_fields:
            givers = (function for function in self._library.operations(type) if _takes_addresses(function))
            facts = (fact for function in givers for fact in self._subject(function).found.facts.values())
            self._keeping_in_fields[type.name] = any(fact.key == "kept_in_fields" and fact.value for fact in facts)
        return self._keeping_in_fields[type.name]

    def _ruled(self, rule: Rule, parameters: Sequence[Parameter]) -> Findings:
        found = Findings()
        about_call = {"release_gil": rule.release_gil, "noexcept": rule.noexcept}
        found.add(Fact("call", key, value, "rule") for key, value in about_call.items() if value is not None)
        ruled: dict[Of, ValueRule | None] = {"self": rule.this, "result": rule.result}
        if rule.params:
            ruled |= {at: self._parameter_rule_of(rule, parameter, at) for at, parameter in enumerate(parameters)}
        for of, value_rule in ruled.items():
            if value_rule:
                found.add(_facts_of_rule(of, value_rule, [parameter.name for parameter in parameters]))
        return found

    def _ask(self, function: Function, rule: Rule) -> Subject:
        found, evidence = self._ruled(rule, function.parameters), self._library.evidence
        takes_addresses, gives_addresses = _takes_addresses(function), _gives_address(function)
        is_in_question = takes_addresses or gives_addresses or self._may_do_more_than_compute(function)
        subject = Subject(function, self._library, found, reads_body=is_in_question)
        if takes_addresses or gives_addresses:
            found.add(_claimed(function, evidence.attributes(function), "attribute"))
            found.add(_claimed(function, evidence.comments(function), "comment"))
        if self._is_named_as_deleter(function):
            found.add([Fact(0, "destroyed", True, "rule")])
        for question in _ABOUT_PARAMETERS if takes_addresses else ():
            found.add(question(subject))
        for question in _ABOUT_SELF if subject.owner and is_in_question else ():
            found.add(question(subject))
        for question in _ABOUT_THE_RESULT if takes_addresses or gives_addresses else ():
            found.add(question(subject))
        return subject

    def _must_not_be_copied(self, record: Record, rule: Rule) -> bool:
        return rule.copyable is None and ownership.would_free_twice(self._library, record.type)

    def _may_do_more_than_compute(self, function: Function) -> bool:
        """Say whether the body of a function that takes and gives only values is worth reading. Most are getters."""
        library = self._library
        if library.evidence.asserts_are_active or any(one.type.kind is Kind.INT for one in function.parameters):
            return True
        owner = None if function.role == "function" or function.static else library.evidence.class_named(function.scope)
        if owner is None:
            return False
        # A const method with no result is there for its effect, such as `delete this`.
        return not function.const or function.result.kind is Kind.VOID or library.can_move_when_const(owner)

    def _is_named_as_deleter(self, function: Function) -> bool:
        if len(function.parameters) != 1 or not is_indirect(function.parameters[0].type):
            return False
        return self._deleters.get(function.parameters[0].type.target.name) in (function.name, function.qualified)

    def _of_field(self, variable: Variable) -> Iterator[Fact]:
        owner = self._library.evidence.class_named(variable.scope) if variable.field else None
        if not owner or variable.type.kind is not Kind.POINTER or variable.in_union:
            return
        yield from _claimed(variable, self._library.evidence.attributes(variable), "attribute")
        if conventions.is_named_as_text(variable.written) and variable.type.target.is_number:
            yield Fact("result", "text", True, "convention")
        fields = [Parameter(field.name, field.type) for field in self._library.fields(owner) if field.is_public]
        for at, count in conventions.find_counts(fields).items():
            is_sure = abs(at - count) == 1 or conventions.is_named_as_count_of(fields[count], fields[at])
            if fields[at].name == variable.name and is_sure and fields[count].type.kind is Kind.INT:
                yield Fact("result", "length", f"self.{fields[count].name}", "convention")


def _may_hold_address(type: Type) -> bool:
    return type.kind is Kind.RECORD or is_indirect(type)


def _gives_address(function: Function) -> bool:
    result = function.result
    is_copied = result.referent.is_number or result.referent.template == "std::basic_string"
    is_writable = result.is_reference and not result.target.const
    return _may_hold_address(result) and (is_writable or not is_copied)


def _takes_addresses(function: Function) -> bool:
    return any(_may_hold_address(parameter.type) for parameter in function.parameters)


def _claimed(declaration: Declaration, claims: Sequence[Claim], evidence: Strength) -> Iterator[Fact]:
    return (Fact(c.of, c.key, c.value, evidence, Site(declaration.header, declaration.line), c.quote) for c in claims)


def _position(value: Any, names: list[str]) -> Any:
    if isinstance(value, list):
        return [_position(item, names) for item in value]
    if not isinstance(value, str) or value in ("self", "module", "result"):
        return value
    return int(value) if value.isdigit() else names.index(value) if value in names else value


def _facts_of_rule(of: Of, rule: ValueRule, names: list[str]) -> Iterator[Fact]:
    for key, value in asdict(rule).items() if rule != _NO_VALUE_RULE else ():
        if value is not None and key != "params" and not (key == "count" and value is True):
            yield Fact(of, key, _position(value, names) if key in _NAMING_A_PARAMETER else value, "rule")


def _folded(rule: Rule, parameter_count: int, facts: list[Fact]) -> Contract:
    values: dict[Of, dict[str, Any]] = {"call": {}}
    checks = []
    for fact in facts:
        if fact.key == "before":
            checks.append(fact.value)
        else:
            values.setdefault(fact.of, {})[fact.key] = fact.value

    def value_rule(of: Of) -> ValueRule:
        return ValueRule(**values[of]) if of in values else _NO_VALUE_RULE

    this, result = value_rule("self"), value_rule("result")
    whole = replace(rule, this=this, result=result, before=checks + rule.before, **values["call"])
    return Contract(tuple(facts), whole, tuple(map(value_rule, range(parameter_count))))
