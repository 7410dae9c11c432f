"""Finds the keys of rules that can have no effect, which are nearly always slips.

A rule may match many declarations and suit only some. So a key is wrong only if it suits none of them.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import asdict, fields

from bindwright.errors import BindwrightError, suggestion
from bindwright.model import Alias, Enum, Function, Kind, Other, Record, Type, Variable
from bindwright.plan.inventory import Inventory
from bindwright.plan.parameter_checks import Problem, Signature, problems_with_parameters, problems_with_result
from bindwright.plan.rules import Matched, RuleUse
from bindwright.preset.schema import Rule, ValueRule

CLASS, ENUM, FUNCTION, METHOD, VARIABLE = "a class", "an enum", "a function", "a method", "a field or variable"
TEMPLATE, NAMESPACE, ANY_OTHER = "a template", "a namespace", "another kind of declaration"
VARIADIC, CALLBACK = "a function that takes `...`", "a field that is a function pointer"

_DECLARATIONS = (CLASS, ENUM, FUNCTION, VARIABLE, TEMPLATE, ANY_OTHER)
# A key that is not listed suits anything.
_SUITS: dict[str, tuple[str, ...]] = {
    **dict.fromkeys(("opaque", "bind", "methods", "properties", "exception", "overridable", "native_array"), (CLASS,)),
    **dict.fromkeys(("deleter", "retain", "holds_pointers", "copyable", "container", "caster", "array"), (CLASS,)),
    **dict.fromkeys(("private", "status"), (CLASS, ENUM)),
    **dict.fromkeys(("release_gil", "inferred_checks", "before", "after"), (FUNCTION,)),
    "params": (FUNCTION, CALLBACK),
    "default_instances": (TEMPLATE,),
    **dict.fromkeys(("snake_case", "bytes", "result"), (FUNCTION, VARIABLE)),
    "self": (METHOD,),
    "read_only": (VARIABLE,),
    "instances": (TEMPLATE, VARIADIC),
    "skip": _DECLARATIONS,
}


def check_rules(inventory: Inventory) -> list[str]:
    """Raise an error if a preset's own rules have such keys. Return the warnings about its rules."""
    errors, warnings = [], inventory.rules.unmatched()
    checker = _Checker(inventory)
    for use in inventory.rules.uses():
        for problem in checker.problems(use):
            error = BindwrightError(problem.cause, problem.cure, use.placed.where)
            if use.is_whole:
                errors.append(error)
            else:  # the key may be meant for what the rule did not find
                warnings.append(f"{error.where}: {error.cause}. {error.cure}")
    if errors:
        first, *others = errors
        raise BindwrightError(first.cause, "\n".join([first.cure, *map(str, others)]), first.where)
    return warnings


class _Checker:
    def __init__(self, inventory: Inventory) -> None:
        self._inventory = inventory
        self._adapters = {function.qualified for function in inventory.selection.adapter_functions}

    def problems(self, use: RuleUse) -> Iterator[Problem]:
        rule, matches = use.placed.rule, use.matches
        misplaced = [key for key in _keys_of(rule) if not any(self._suits(key, match) for match in matches)]
        yield from (self._misplaced(key, matches) for key in misplaced)
        # Nothing is known of the signature of a declaration that could not be read.
        if misplaced or any(_is_unknown(match) for match in matches):
            return
        signatures = [signature for match in matches if (signature := self._signature(match))]
        yield from problems_with_parameters(rule, signatures)
        yield from problems_with_result(rule, signatures)
        for value in filter(None, (rule.this, rule.result, *rule.params.values())):
            yield from self._unknown_fields(value, signatures)

    def _suits(self, key: str, match: Matched) -> bool:
        return key not in _SUITS or _is_unknown(match) or any(kind in _SUITS[key] for kind in self._kinds(match))

    def _kinds(self, matched: Matched) -> tuple[str, ...]:
        """Return all that a declaration counts as, the plainest first."""
        match matched.subject:
            case str(name):  # of a scope, which may be a class that was never read
                return (CLASS, NAMESPACE) if "<" in name else (NAMESPACE,)
            case Type() as type:
                return (_kind_of_type(type),)
            case Alias(type=type):
                return _kind_of_type(type), ANY_OTHER
            case Record():
                return (CLASS,)
            case Enum():
                return (ENUM,)
            case Variable(type=type) if type.is_function_pointer:
                return VARIABLE, CALLBACK
            case Variable() | Other(what="static of a template"):
                return (VARIABLE,)
            case Function() as function:
                also = {METHOD: self._has_self(function), TEMPLATE: function.template, VARIADIC: function.variadic}
                return FUNCTION, *(kind for kind, applies in also.items() if applies)
            case Other(what="enum of a template"):
                return (ANY_OTHER,)
            case Other():
                return TEMPLATE, CLASS
        return (ANY_OTHER,)

    def _has_self(self, function: Function) -> bool:
        return self._takes_self_first(function) or (function.role != "function" and not function.static)

    def _takes_self_first(self, function: Function) -> bool:
        is_operator = function.role == "function" and function.name.startswith("operator")
        return is_operator or function.qualified in self._adapters

    def _signature(self, match: Matched) -> Signature | None:
        if not isinstance(match.subject, Function | Variable):
            return None
        takes_self_first = isinstance(match.subject, Function) and self._takes_self_first(match.subject)
        return Signature(match.subject, match.rule, self._inventory.rules.of(match.subject), takes_self_first)

    def _misplaced(self, key: str, matches: Sequence[Matched]) -> Problem:
        usual = (kind for kind in _SUITS[key] if kind not in (VARIADIC, CALLBACK))
        wanted = "a declaration" if _SUITS[key] is _DECLARATIONS else " or ".join(usual)
        first, kind = matches[0], self._kinds(matches[0])[0]
        others = "" if all(match.name == first.name for match in matches) else ", and others that are not"
        found = first.name if kind == ANY_OTHER else f"{first.name}, which is {kind}"
        cause = f"`{key}` is for {wanted}, and this rule matches only {found}{others}"
        return Problem(cause, self._cure(key, first, kind))

    def _cure(self, key: str, match: Matched, kind: str) -> str:
        if key in ValueRule.__struct_fields__ and kind in (FUNCTION, VARIABLE):
            return f"Did you mean `result.{key}`?"
        if kind == NAMESPACE:
            return f'To match what is in it, write "{match.name}::**".'
        if kind == CLASS and key != "instances":
            return f'To match its members, write "{match.name}::*".'
        nearest = suggestion(match.name, self._inventory.selection.classes) if CLASS in _SUITS[key] else ""
        return f"{nearest} Change `match`, or remove the key.".strip()

    def _unknown_fields(self, value: ValueRule, signatures: Sequence[Signature]) -> Iterator[Problem]:
        for key, name in _fields_named(value):
            owner = name.rpartition("::")[0]
            if name not in (known := self._fields_of({owner})):
                known = known or self._fields_of({signature.declaration.scope for signature in signatures})
                cure = suggestion(name, known) or 'Write a field as "ns::Class::field".'
                yield Problem(f"`{key}` names no field: {name!r}", cure)

    def _fields_of(self, owners: set[str]) -> set[str]:
        """Return the qualified names of the fields of these classes or class templates, private ones too."""
        return {
            f"{owner}::{field}"
            for record in self._inventory.hierarchy.records.values()
            for owner in owners.intersection(filter(None, (record.type.name, record.type.template)))
            for field, _, _ in self._inventory.compiler.layout(record.type)
        }


def _keys_of(rule: Rule) -> list[str]:
    values = asdict(rule)
    return [field.encode_name for field in fields(rule) if values[field.name] not in (None, [], {})]


def _is_unknown(match: Matched) -> bool:
    return isinstance(match.subject, Other) and match.subject.what in ("unreadable", "friend of a template")


def _kind_of_type(type: Type) -> str:
    return {Kind.RECORD: CLASS, Kind.ENUM: ENUM}.get(type.kind, ANY_OTHER)


def _fields_named(value: ValueRule) -> Iterator[tuple[str, str]]:
    for key, names in (("points_into", [value.points_into]), ("moves", value.moves), ("shifts", value.shifts)):
        if isinstance(names, list):
            yield from ((key, name) for name in names if isinstance(name, str) and "{" not in name)
