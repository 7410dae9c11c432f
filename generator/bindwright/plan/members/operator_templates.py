"""Finds the instances of operator templates that a class can use, by trying it with numbers and with classes.

Clang shows neither these nor the friends of a template instance until an expression needs them.
"""

import re
from collections.abc import Container, Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import CHAR, DOUBLE, INT64, STRING, Declaration, Function, Kind, Other, Record, Type, instance_of
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, if_possible
from bindwright.plan.members.operators import bind_operator, symbol_of
from bindwright.plan.survey import questions

_OSTREAM = instance_of("std::basic_ostream", CHAR).reference()
_OPERATOR = re.compile(r"operator ?([-+*/%&|^]=?|[=!<>]=|[<>~]|<<|>>)")
_MOST_PARTNERS = 8  # a matrix library can have a hundred sizes, and trying each pair would never end
_WIDEST = (INT64, DOUBLE)
_TEXT = STRING.with_const(True).reference()
_WITH_TEXT = ("<<", "==", "!=", "+", "+=", "/", "/=", "%")


class _Trial(Struct, frozen=True):
    type: Type
    symbol: str
    templates: list[Declaration]
    operands: tuple[Type, ...]


def bind_operator_templates(
    inventory: Inventory, declarations: Iterable[Declaration], declared: Container[str]
) -> Findings:
    """`declared` has the keys of the functions that are bound in their own right."""
    compiler, trials = inventory.compiler, list(_all_trials(inventory, declarations))
    callees = compiler.callees([questions.operation(trial.symbol, trial.operands) for trial in trials])
    usable = [
        (trial, found) for trial, found in zip(trials, callees, strict=True) if found and _is_usable(trial, found)
    ]
    converts = compiler.integers([questions.is_convertible(found.result, trial.type) for trial, found in usable])
    tried = set()
    for (trial, function), is_convertible in zip(usable, converts, strict=True):
        template, own = trial.templates[0], trial.type
        instance = replace(function, is_instance=True, header=template.header, line=template.line)
        if function.key in declared or instance.key in tried:
            continue
        tried.add(instance.key)
        result = function.result.referent
        if is_convertible and result.kind is Kind.RECORD and result.name not in inventory.selection.classes:
            # An expression template is worked out at once.
            instance = replace(instance, result=own)
        owner = own if function.role == "method" else None
        yield from if_possible(bind_operator(inventory, instance, owner, stands_for=tuple(trial.templates)))


def _all_trials(inventory: Inventory, declarations: Iterable[Declaration]) -> Iterator[_Trial]:
    free = _free_templates(declarations)
    records = [record for record in inventory.classes if inventory.selection.classes[record.type.name]]
    # A Vector<float> is tried with a Matrix<float>, and not with every matrix.
    alike: dict[tuple[Type, ...], list[Record]] = {}
    for record in records:
        alike.setdefault(record.type.parts, []).append(record)
    for record in records:
        for symbol, templates in _templates_by_symbol(inventory, record, free.get(record.name, [])).items():
            named = {name for template in templates for name in _operand_names(template)[-1:]} | {record.name}
            partners = [other.type for other in alike[record.type.parts] if other.name in named][:_MOST_PARTNERS]
            yield from (_Trial(record.type, symbol, templates, way) for way in _ways(record.type, symbol, partners))
    yield from _trials_of_enums(
        inventory, [one for name, found in free.items() if name.startswith("type-parameter") for one in found]
    )


def _trials_of_enums(inventory: Inventory, for_any_type: list[Declaration]) -> Iterator[_Trial]:
    """One constrained template often gives several enums their bitwise operators."""
    for symbol in ("|", "&", "^", "~"):
        templates = [
            one for one in for_any_type if one.name == f"operator{symbol}" and not inventory.rules.of(one).skip
        ]
        for enum in inventory.selection.enums.values() if templates else ():
            if enum.type and enum.scoped:
                yield _Trial(enum.type, symbol, templates, (enum.type,) if symbol == "~" else (enum.type, enum.type))


def _free_templates(declarations: Iterable[Declaration]) -> dict[str, list[Declaration]]:
    """List the operator templates under the bare name of each operand's class."""
    found: dict[str, list[Declaration]] = {}
    for function in declarations:
        if isinstance(function, Function) and function.template and _OPERATOR.fullmatch(function.name):
            for name in set(_operand_names(function)):
                found.setdefault(name, []).append(function)
    return found


def _operand_names(template: Declaration) -> list[str]:
    """Clang gives a type that depends on a template's parameters only as text."""
    parameters = template.parameters if isinstance(template, Function) else ()
    return [parameter.type.referent.name.partition("<")[0].rpartition("::")[2] for parameter in parameters]


def _templates_by_symbol(inventory: Inventory, record: Record, free: list[Declaration]) -> dict[str, list[Declaration]]:
    members = [m for m in record.members if isinstance(m, Other) or (isinstance(m, Function) and m.template)]
    by_symbol: dict[str, list[Declaration]] = {}
    for template in (*members, *free):
        if (found := _OPERATOR.fullmatch(template.name)) and template.is_public:
            rule = inventory.rules.of(template)
            if not rule.skip and not rule.instances:
                by_symbol.setdefault(found[1], []).append(template)
    return by_symbol


def _ways(type: Type, symbol: str, partners: list[Type]) -> Iterator[tuple[Type, ...]]:
    """Yield the operands to try an operator with."""
    own = type.with_const(True).reference()
    if symbol in ("+", "-", "~"):
        yield (own,)
    if symbol == "<<":
        yield _OSTREAM, own
    if symbol == "~":
        return
    numbers = dict.fromkeys([*(part.unqualified() for part in type.parts if part.is_number), *_WIDEST])
    texts = [_TEXT] if symbol in _WITH_TEXT else []
    others = dict.fromkeys([own, *(partner.with_const(True).reference() for partner in partners), *numbers, *texts])
    is_in_place = symbol.endswith("=") and symbol[0] not in "=!<>"
    changes_its_left = is_in_place or symbol in ("<<", "%")  # as a stream or a formatter does
    yield from ((type.reference() if changes_its_left else own, other) for other in others)
    if not is_in_place:
        yield from ((number, own) for number in numbers)


def _is_usable(trial: _Trial, function: Function) -> bool:
    """Only the operator itself will do: the expression may also compile by converting its operands."""
    operands = [parameter.type.referent for parameter in function.parameters]
    names = [operand.name for operand in operands] + ([function.scope] if function.role == "method" else [])
    tried = [operand.referent.name for operand in trial.operands]
    is_plain = all(operand.is_number or operand.name in tried for operand in operands)
    return symbol_of(function) == trial.symbol and trial.type.name in names and is_plain
