"""Works out the calls that a function template is tried with, when no rule lists its instances.

Only what the declaration shows is used here. The compiler then says which instance each call reaches, if any.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product, takewhile

from msgspec import Struct
from msgspec.structs import replace

from bindwright.contracts import conventions
from bindwright.cpp_text import last_arguments
from bindwright.model import (
    BOOL,
    CHAR,
    DOUBLE,
    INT32,
    INT64,
    STRING,
    Function,
    Kind,
    Name,
    TemplateParameter,
    Type,
    instance_of,
)
from bindwright.plan.survey import questions
from bindwright.spelling import spell

USUAL_TYPES = (BOOL, INT32, INT64, DOUBLE, STRING)
_PYTHON_TYPES = (INT64, DOUBLE, STRING)  # for a pack, and wherever types are mixed
_LISTS = tuple(instance_of("std::vector", item) for item in _PYTHON_TYPES)
_MOST_IN_A_PACK = 2
_MOST_CLASSES = 8  # for one parameter
_PLACEHOLDER = re.compile(r"(?:type|value)-parameter-\d+-\d+")
_POINTERS = ("std::shared_ptr", "std::unique_ptr")

Bindings = Mapping[str, Type]  # by placeholder


class Trial(Struct, frozen=True):
    template: Function
    types: tuple[Type, ...]  # its template arguments, as a subscript gives them
    explicit: tuple[Type, ...] | None  # those that the call has to write out, if any
    arguments: tuple[Type | None, ...]  # None where only the compiler can tell what the parameter takes
    needs_subscript: bool = False

    def questions(self, name: Name) -> Iterator[tuple[str, tuple[Type | None, ...]]]:
        """Yield each way to ask, with its arguments. A parameter of unknown type may be a format string's."""
        named = replace(name, arguments=self.explicit)
        if self.template.role == "conversion":
            named = replace(name, path=f"operator {spell(self.types[0])}")
        as_text = tuple(one or STRING.with_const(True).reference() for one in self.arguments)
        for arguments in dict.fromkeys([self.arguments, as_text]):
            spelled = [spell(one) if one else questions.wildcard(0) for one in arguments]
            yield questions.call(self.template, named, spelled), arguments


class Candidates(Struct, frozen=True):
    """The types that there are to try one template with."""

    plain: Sequence[Type]
    declared: Sequence[tuple[Type, ...]]  # the arguments of the instances that its header or a rule names
    instances: Mapping[str, Sequence[Type]]  # the bound instances of each class template
    neighbours: Sequence[Type]  # the plain classes of its header
    callbacks: Sequence[Type]  # the types of callback that its namespace has names for
    owner: Type | None


def trials_of(template: Function, candidates: Candidates) -> Iterator[Trial]:
    """Yield them with the most useful first. There may be very many."""
    if template.role == "conversion":
        if _PLACEHOLDER.fullmatch(template.result.name):
            yield from (Trial(template, (type,), None, ()) for type in (INT64, DOUBLE) if type in candidates.plain)
    else:
        yield from _Shape(template, candidates).trials()


class _Shape:
    def __init__(self, template: Function, candidates: Candidates) -> None:
        assert template.template is not None
        self._template, self._candidates, self._own = template, candidates, template.template.parameters
        passed = list(takewhile(lambda parameter: parameter.default is None, template.parameters))
        self._pack = passed.pop().type if passed and passed[-1].type.name.endswith("...") else None
        self._types = [parameter.type for parameter in passed]
        self._classes = {at: found for at, type in enumerate(self._types) if (found := self._classes_for(type))}
        from_classes = {name for at in self._classes for name in _PLACEHOLDER.findall(self._types[at].name)}
        required = [one for one in self._own if not one.has_default and not one.is_pack]
        self._open = [one for one in required if one.placeholder not in from_classes]
        if not required and self._own and self._is_worth_varying(self._own[0]):
            self._open = [self._own[0]]

    def trials(self) -> Iterator[Trial]:
        has_no_form = any(not one.is_type for one in self._open) or any(t.name.endswith("...") for t in self._types)
        assert self._template.template is not None
        if has_no_form or (self._template.template.has_defaults and not self._open):
            return
        chosen = self._needs_subscript()
        explicit = self._explicit_count()
        if explicit is None or (chosen and self._template.name.startswith("operator")):
            return
        assignments, classes = list(self._assignments(chosen, explicit)), list(self._class_arguments())
        for pack, types, objects in product(self._packs(), assignments, classes):
            bindings = {one.placeholder: type for one, type in zip(self._open, types, strict=True)}
            arguments = [objects.get(at) or _substituted(type, bindings) for at, type in enumerate(self._types)]
            are_outputs = bool(pack) and conventions.scans_into_its_pack(self._template)
            arguments += [type.pointer() if are_outputs else type for type in pack]
            written = types[:explicit] or None
            yield Trial(self._template, written or types or pack, written, tuple(arguments), chosen or are_outputs)

    def _is_worth_varying(self, parameter: TemplateParameter) -> bool:
        """Say whether a parameter that has a default is the type of a value, as in `template <class T = int>`."""
        uses = [type for type in (self._template.result, *self._types) if type.kind is not Kind.RVALUE]
        return not self._pack and any(type.referent.name == parameter.placeholder for type in uses)

    def _classes_for(self, type: Type) -> list[Type]:
        """Return the bound classes that a parameter such as `const Box<T>&` names."""
        named = type.target if type.kind is Kind.POINTER else type.referent
        found = self._candidates.instances.get(named.template, ()) if named.kind is Kind.OTHER else ()
        found = [one for one in found if _agrees(named, one)]
        owner = self._candidates.owner
        if owner and owner in found:
            found = [owner, *(one for one in found if one != owner and named.parts)]
        return [_in_place_of(named, type, one) for one in found[:_MOST_CLASSES]]

    def _is_deduced(self, parameter: TemplateParameter) -> bool:
        spelled = (type for type in self._types if _substituted(type, self._any_bindings))
        return any(parameter.placeholder in _PLACEHOLDER.findall(type.name) for type in spelled)

    @property
    def _any_bindings(self) -> Bindings:
        return {one.placeholder: INT32 for one in self._open}

    def _needs_subscript(self) -> bool:
        return not all(map(self._is_deduced, self._open))

    def _explicit_count(self) -> int | None:
        """Return how many arguments a call has to write out, or None if it cannot."""
        undeduced = [at for at, one in enumerate(self._open) if not self._is_deduced(one)]
        count = undeduced[-1] + 1 if undeduced else 0
        can_be_written = self._template.role != "constructor" and list(self._own[:count]) == self._open[:count]
        return count if can_be_written or not count else None

    def _assignments(self, is_chosen: bool, explicit: int) -> Iterator[tuple[Type, ...]]:
        declared = [types for types in self._candidates.declared if len(types) == len(self._open)]
        choices = [self._types_for(one, is_chosen) for one in self._open]
        if 0 < explicit < len(self._open):
            # In `convert<To>(from)`, a subscript gives the first, and any Python value may be passed for the rest.
            given = (types for types in self._candidates.declared if len(types) == explicit)
            firsts = [*given, *islice(product(*choices[:explicit]), 64)]
            rests = list(islice(product(*map(self._deduced_types, self._open[explicit:])), 64))
            yield from dict.fromkeys([*declared, *(first + rest for first in firsts for rest in rests)])
            return
        alike = (
            [(type,) * len(choices) for type in choices[0] if all(type in one for one in choices)] if choices else [()]
        )
        mixed = product(*([type for type in one if type not in (BOOL, INT32)] for one in choices))
        yield from dict.fromkeys([*declared, *alike, *islice(mixed, 64)])

    def _deduced_types(self, parameter: TemplateParameter) -> Sequence[Type]:
        tried = self._types_for(parameter, is_chosen=False) if self._candidates.plain else _PYTHON_TYPES
        return [type for type in tried if type not in (BOOL, INT32)] or tried

    def _types_for(self, parameter: TemplateParameter, is_chosen: bool) -> Sequence[Type]:
        typed_so = [one for one in self._template.parameters if one.type.referent.name == parameter.placeholder]
        plain, kind = self._candidates.plain, conventions.kind_of_template_parameter(parameter.name, typed_so)
        if kind == "callable":
            return self._candidates.callbacks if plain and typed_so else []
        if kind == "character":
            return [CHAR] if plain else []
        lists = [one for one in _LISTS if one.target in plain]
        if kind != "value":
            return lists if kind == "collection" else []
        if any(type.kind is Kind.POINTER and type.target.name == parameter.placeholder for type in self._types):
            text = [CHAR.with_const(True)] if plain else []
            return [*(type for type in plain if type.is_number), *text]
        result = self._template.result
        makes_one = result.kind is Kind.POINTER or result.template in _POINTERS
        if is_chosen and plain and makes_one and result.parts and result.target.name == parameter.placeholder:
            return [*self._candidates.neighbours, *plain] if result.template else [*plain, *self._candidates.neighbours]
        # A class that can be made from any value, or be assigned one, may take a list too.
        takes_any = self._template.role == "constructor" or self._template.name == "operator="
        is_the_value = len(self._types) == 1 and self._types[0].referent.name == parameter.placeholder
        return [*plain, *lists] if takes_any and is_the_value else plain

    def _class_arguments(self) -> Iterator[dict[int, Type]]:
        """Those that give each parameter the same class come first."""
        every = (dict(zip(self._classes, types, strict=True)) for types in islice(product(*self._classes.values()), 64))
        return iter(sorted(every, key=lambda chosen: len({type.referent.name for type in chosen.values()})))

    def _packs(self) -> list[tuple[Type, ...]]:
        if self._pack is None or not re.fullmatch(rf"(const )?{_PLACEHOLDER.pattern}( &&?)?\.\.\.", self._pack.name):
            return [()]
        types = [type for type in _PYTHON_TYPES if type in self._candidates.plain or not self._candidates.plain]
        return [pack for size in range(_MOST_IN_A_PACK + 1) for pack in product(types, repeat=size)]


def _agrees(pattern: Type, instance: Type) -> bool:
    """Say whether an instance has the numbers that a type such as `Matrix<4, 4, T>` asks for."""
    pairs = zip(last_arguments(pattern.name), last_arguments(instance.name), strict=False)
    return all(wanted == found or not (wanted.isdigit() and found.isdigit()) for wanted, found in pairs)


def _in_place_of(placeholder: Type, written: Type, type: Type) -> Type:
    """Return `const X&` for `const T&`. A `T&&` is given a temporary."""
    type = type.with_const(placeholder.const)
    if written.kind is Kind.POINTER:
        return type.pointer()
    return type.reference() if written.kind is Kind.REFERENCE else type


def _substituted(type: Type, bindings: Bindings) -> Type | None:
    """Return a parameter's type with the arguments put in, or None if only the compiler could."""
    if type.name in bindings:
        return bindings[type.name].with_const(type.const or bindings[type.name].const)
    if type.is_reference or type.kind is Kind.POINTER:
        target = _substituted(type.target, bindings)
        return target and _in_place_of(target, type, target)
    if type.kind is not Kind.OTHER:
        return None if _PLACEHOLDER.search(type.name) else type
    if not type.template.startswith("std::") or not type.parts:
        return None
    parts = [part if part.name.isdigit() else _substituted(part, bindings) for part in type.parts]
    known = [part for part in parts if part]
    return instance_of(type.template, *known).with_const(type.const) if len(known) == len(parts) else None
