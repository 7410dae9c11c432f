"""Checks what a rule says of parameters, results and `self` against the functions that it matches."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bindwright.errors import suggestion
from bindwright.model import Function, Kind, Parameter, Type, Variable
from bindwright.plan.python_names import python_name
from bindwright.plan.rules import for_parameter, selects
from bindwright.preset.schema import Rule, ValueRule

_NAMING_A_PARAMETER = ("count", "end", "user_data", "adopted_by", "kept_by")
_NEEDING_AN_ADDRESS = (
    *_NAMING_A_PARAMETER,
    *("array", "length", "unit", "nullable", "keep", "owned", "deleter", "deletable", "may_take", "consumed"),
    *("destroyed", "invalidates", "points_into", "moves", "shifts"),
)
_OTHER_PARTIES = ("self", "module", "result")
_MOST_LISTED = 12


class Problem(Struct, frozen=True):
    cause: str
    cure: str


class Signature(Struct, frozen=True):
    """A function, or a variable as one that takes nothing."""

    declaration: Function | Variable
    rule: Rule  # the one that is being checked, with its captures filled in
    all_rules: Rule  # all that match, folded into one
    takes_self_first: bool  # as an adapter or a free operator does

    @property
    def parameters(self) -> tuple[Parameter, ...]:
        return self.declaration.parameters if isinstance(self.declaration, Function) else ()

    @property
    def selectable(self) -> list[tuple[int, Parameter]]:
        """Each parameter with each position, and each name, by which a key of `params` can select it."""
        found = list(enumerate(self.parameters))
        if self.takes_self_first:
            found += enumerate(self.parameters[1:])
        if isinstance(self.declaration, Function) and self.declaration.name == "operator[]" and self.parameters:
            found += [(0, replace(self.parameters[-1], name="index")), (1, Parameter("value", self.declaration.result))]
        return found

    def names_of(self, position: int, parameter: Parameter) -> set[str]:
        """Return all by which another parameter's key can refer to this one."""
        renamed = for_parameter(self.all_rules, parameter, position).name
        in_python = python_name(parameter.name, snake_case=self.all_rules.snake_case) or f"arg{position}"
        return {str(position), parameter.name, renamed or in_python}

    def is_cast(self, position: int, parameter: Parameter) -> bool:
        return for_parameter(self.all_rules, parameter, position).cast is not None


class _Target(Struct, frozen=True):
    """What one table of a rule was found to speak of, in one function."""

    signature: Signature
    value: ValueRule
    type: Type | None = None  # None if that cannot be told, or a rule changes it
    parameter: Parameter | None = None


def problems_with_parameters(rule: Rule, signatures: Sequence[Signature]) -> Iterator[Problem]:
    functions = [signature for signature in signatures if isinstance(signature.declaration, Function)]
    # On a field, they are the rules of a callback's own parameters.
    for index, key in enumerate(rule.params if functions else ()):
        if targets := [target for signature in functions for target in _selected(signature, index)]:
            yield from _problems(f"params.{key}", rule.params[key], targets)
        else:
            yield Problem(f"`params.{key}` names no parameter of {_shown(functions)}", _cure(key, functions))


def problems_with_result(rule: Rule, signatures: Sequence[Signature]) -> Iterator[Problem]:
    if rule.result and signatures:
        targets = [_Target(one, one.rule.result or rule.result, _result_type(one)) for one in signatures]
        yield from _problems("result", rule.result, targets)
    if rule.this and signatures:
        yield from _problems("self", rule.this, [_Target(one, one.rule.this or rule.this) for one in signatures])


def _selected(signature: Signature, index: int) -> Iterator[_Target]:
    """Captures can change a key, so it is given by its place among the rule's. They can also merge two keys."""
    entries = list(signature.rule.params.items())
    key, value = entries[min(index, len(entries) - 1)]
    for position, parameter in signature.selectable:
        if selects(key, parameter, position):
            yield _Target(
                signature, value, None if signature.is_cast(position, parameter) else parameter.type, parameter
            )


def _result_type(signature: Signature) -> Type | None:
    declaration, ruled = signature.declaration, signature.all_rules.result
    if ruled and ruled.cast:
        return None
    if isinstance(declaration, Variable):
        return declaration.type
    return None if declaration.role == "constructor" else declaration.result


def _problems(table: str, value: ValueRule, targets: Sequence[_Target]) -> Iterator[Problem]:
    signatures = [target.signature for target in targets]
    for key in (key for key in _NEEDING_AN_ADDRESS if getattr(value, key) is not None):
        if (first := targets[0].type) and all(_is_plain(target.type) for target in targets):
            cause = f"`{table}.{key}` is for a pointer, a reference or an object, and this is `{first.spelling}`"
            yield Problem(f"{cause} in {_shown(signatures)}", "Put the key on the pointer, or remove it.")
        elif key in _NAMING_A_PARAMETER:
            for index, reference in enumerate(_references(value, key)):
                if not any(_can_refer(target, key, _references(target.value, key)[index]) for target in targets):
                    yield _bad_reference(f"{table}.{key}", key, reference, targets)


def _is_plain(type: Type | None) -> bool:
    return type is not None and (type.is_number or type.kind in (Kind.VOID, Kind.ENUM))


def _references(value: ValueRule, key: str) -> list[str]:
    given = getattr(value, key)
    return [str(one) for one in (given if isinstance(given, list) else [given]) if not isinstance(one, bool)]


def _can_refer(target: _Target, key: str, reference: str) -> bool:
    if reference in _OTHER_PARTIES and key in ("kept_by", "adopted_by"):
        return True
    return any(reference in target.signature.names_of(*candidate) for candidate in _candidates(target, key))


def _candidates(target: _Target, key: str) -> Iterator[tuple[int, Parameter]]:
    """Yield the parameters that can be another's count, end, user data or keeper."""
    for position, parameter in target.signature.selectable:
        fits = _can_count(parameter.type) if key == "count" else not _is_plain(parameter.type)
        if parameter is not target.parameter and (fits or target.signature.is_cast(position, parameter)):
            yield position, parameter


def _can_count(type: Type) -> bool:
    number = type.target if type.is_reference or type.kind is Kind.POINTER else type
    return number.kind in (Kind.INT, Kind.CHAR, Kind.ENUM, Kind.OTHER)


def _bad_reference(path: str, key: str, reference: str, targets: Sequence[_Target]) -> Problem:
    signatures = [target.signature for target in targets]
    exists = any(reference in one.names_of(*selectable) for one in signatures for selectable in one.selectable)
    wanted = "another parameter that is an integer" if key == "count" else "another pointer or object"
    cause = f"`{path}` is {reference!r}, which is not {wanted if exists else 'a parameter'}, in {_shown(signatures)}"
    names = _distinct(one.name or str(at) for target in targets for at, one in _candidates(target, key))
    choices = f"It can be {' or '.join(names)}." if names else "No parameter would do."
    fixed = " For a fixed number, use `length`." if key == "count" and reference.isdigit() else ""
    return Problem(cause, (suggestion(reference, names) or choices) + fixed)


def _cure(key: str, signatures: Sequence[Signature]) -> str:
    parameters = [selectable for signature in signatures for selectable in enumerate(signature.parameters)]
    if not parameters:
        return "There are no parameters. Change `match`, or remove the key."
    known = [f"({one.type.spelling})" if key.startswith("(") else one.name or str(at) for at, one in parameters]
    positions = " Positions count from 0." if key.isdigit() else ""
    return (suggestion(key, known) or f"The parameters are {', '.join(_distinct(known))}.") + positions


def _distinct(names: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(names))[:_MOST_LISTED]


def _shown(signatures: Sequence[Signature]) -> str:
    first, *others = dict.fromkeys(signature.declaration.id for signature in signatures)
    return f"{first} or the {len(others)} more that the rule matches" if others else first
