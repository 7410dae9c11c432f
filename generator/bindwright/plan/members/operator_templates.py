"""Finds the instances of operator templates that a class can use, by trying it with numbers and with classes.

Clang shows neither these nor the friends of a template instance until an expression needs them.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from clang.cindex import Type
from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import Declaration, Function, Kind, Other, Record
from bindwright.plan.context import Context
from bindwright.plan.members.functions import bind_operator
from bindwright.plan.members.operators import symbol_of
from bindwright.plan.tables import Unbindable

_OSTREAM = "std::basic_ostream<char>"
_OPERATOR = re.compile(r"operator ?([-+*/%&|^]=?|[=!<>]=|[<>~]|<<|>>)")
_MOST_PARTNERS = 8  # a matrix library can have a hundred sizes, and trying each pair would never end
_WIDEST = ("long", "double")


class _Trial(Struct, frozen=True):
    record: Record
    symbol: str
    templates: list[Declaration]
    operands: tuple[str, ...]

    @property
    def expression(self) -> str:
        *left, right = (f"bwrt::declval<{operand}>()" for operand in self.operands)
        return f"{''.join(left)} {self.symbol} {right}"


def bind_operator_templates(context: Context) -> None:
    free = _free_templates(context)
    records = [context.records[name] for name, is_full in context.classes.items() if is_full]
    # A Vector<float> is tried with a Matrix<float>, and not with every matrix.
    alike: dict[tuple[Type, ...], list[Record]] = {}
    for record in records:
        alike.setdefault(record.type.parts, []).append(record)
    trials = [trial for record in records for trial in _trials(context, record, free, alike[record.type.parts])]
    found = zip(trials, context.compiler.callees([trial.expression for trial in trials]), strict=True)
    usable = [(trial, function) for trial, function in found if function and _is_usable(trial, function)]
    converts = context.compiler.integers(
        [f"__is_convertible({f.result.spelling}, {t.record.type.name})" for t, f in usable]
    )
    tried = set()
    for (trial, function), is_convertible in zip(usable, converts, strict=True):
        template, own = trial.templates[0], trial.record.type
        instance = replace(function, is_instance=True, header=template.header, line=template.line)
        if function.key in context.outcomes or instance.key in tried:
            continue
        result = function.result.referent
        if is_convertible and result.kind is Kind.RECORD and result.name not in context.classes:
            # An expression template is worked out at once.
            instance = replace(instance, result=own)
        tried.add(instance.key)
        context.origins.setdefault(instance.id, []).extend(trial.templates)
        with suppress(Unbindable):
            bind_operator(context, instance, own if function.role == "method" else None)


def _free_templates(context: Context) -> dict[str, list[Declaration]]:
    """List the operator templates under the bare name of each operand's class."""
    found: dict[str, list[Declaration]] = {}
    for function in context.unit.declarations:
        if isinstance(function, Function) and function.template and _OPERATOR.fullmatch(function.name):
            for name in set(_operand_names(function)):
                found.setdefault(name, []).append(function)
    return found


def _operand_names(template: Declaration) -> list[str]:
    parameters = template.parameters if isinstance(template, Function) else ()
    return [parameter.type.referent.name.partition("<")[0].rpartition("::")[2] for parameter in parameters]


def _trials(
    context: Context, record: Record, free: dict[str, list[Declaration]], alike: list[Record]
) -> Iterator[_Trial]:
    members = [m for m in record.members if isinstance(m, Other) or (isinstance(m, Function) and m.template)]
    by_symbol: dict[str, list[Declaration]] = {}
    for template in (*members, *free.get(record.name, ())):
        if (found := _OPERATOR.fullmatch(template.name)) and template.is_public:
            rule = context.rules.of(template)
            if not rule.skip and not rule.instances:
                by_symbol.setdefault(found[1], []).append(template)
    own = f"const {record.type.name}&"
    numbers = dict.fromkeys([*(part.name for part in record.type.parts if part.is_number), *_WIDEST])
    for symbol, templates in by_symbol.items():
        is_in_place = symbol.endswith("=") and symbol[0] not in "=!<>"
        ways: list[tuple[str, ...]] = [(own,)] * (symbol in "+-~") + [(f"{_OSTREAM}&", own)] * (symbol == "<<")
        if symbol != "~":
            named = {name for template in templates for name in _operand_names(template)[-1:]} | {record.name}
            classes = [f"const {other.type.name}&" for other in alike if other.name in named][:_MOST_PARTNERS]
            ways += [
                (own.removeprefix("const " * is_in_place), other) for other in dict.fromkeys([own, *classes, *numbers])
            ]
            ways += [(number, own) for number in numbers if not is_in_place]
        yield from (_Trial(record, symbol, templates, operands) for operands in ways)


def _is_usable(trial: _Trial, function: Function) -> bool:
    """Only the operator itself will do: the expression may also compile by converting its operands."""
    operands = [parameter.type.referent for parameter in function.parameters]
    names = [operand.name for operand in operands] + [function.scope] * (function.role == "method")
    tried = [operand.removeprefix("const ").removesuffix("&") for operand in trial.operands]
    is_plain = all(operand.is_number or operand.name in tried for operand in operands)
    return symbol_of(function) == trial.symbol and trial.record.type.name in names and is_plain
