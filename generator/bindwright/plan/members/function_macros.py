"""Binds the macros that are like functions. A macro declares no types, so they are worked out from its use of each.

An argument that goes to a function has that parameter's type. One with `->field` after it points to a class that has
the field, and one with `.field` is such a class. Any other is a number.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from msgspec.structs import replace

from bindwright.cpp_text import replace_names, split_arguments
from bindwright.model import DOUBLE, INT64, Compiler, Function, Kind, Macro, Parameter, Type
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.planning import plan_call
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, Member, if_possible
from bindwright.plan.survey import questions
from bindwright.preset.schema import Rule, ValueRule
from bindwright.vocabulary import Verb

_MOST_PARAMETERS = 8
_MOST_CLASSES = 4  # that one parameter is tried as
_DEEPEST_EXPANSION = 6
_CALL = re.compile(r"\b(\w+)\s*\(((?:[^()]|\((?:[^()]|\([^()]*\))*\))*)\)")
_WILDCARD = re.compile(r"bwrt::Wildcard<(\d+)>")
_POINTER_CAST = re.compile(r"\*\s*\)")


def bind_function_macros(inventory: Inventory, macros: Sequence[Macro]) -> Findings:
    by_name = {macro.name: macro for macro in macros}
    macros = [replace(macro, body=_expanded(macro.body, by_name)) for macro in filter(_may_be_function, macros)]
    if not macros:
        return
    compiler, owners = inventory.compiler, _classes_by_field(inventory)
    forms = [(macro, types) for macro in macros for types in _with_pointers(macro, owners)]
    signatures = [
        (macro, types) for macro, known in _with_forwarded(compiler, forms) for types in _with_numbers(macro, known)
    ]
    calls = [questions.macro_call(macro.name, types) for macro, types in signatures]
    results = compiler.types(list(map(questions.type_of, calls)))
    for (macro, types), result, called in zip(signatures, results, compiler.all_callees(calls), strict=True):
        own = [function for function in called or () if not function.scope.startswith("bwrt")]
        if result and (own or result.kind is not Kind.VOID):
            yield from if_possible(_bind(inventory, macro, types, result, own))


def _may_be_function(macro: Macro) -> bool:
    names = macro.parameters or ()
    is_plain = len(names) <= _MOST_PARAMETERS and all(name.isidentifier() for name in names)
    uses_each_as_value = all(
        re.search(rf"\b{name}\b", macro.body)
        and not re.search(rf"(sizeof|alignof|typeid|decltype)[\s(]*{name}\b", macro.body)
        for name in names
        if is_plain
    )
    return is_plain and uses_each_as_value and macro.body.strip("() ") not in names and not macro.name.startswith("_")


def _expanded(text: str, macros: Mapping[str, Macro], depth: int = 0) -> str:
    """Write out the calls of other macros, which may be where an argument is used."""

    def written_out(call: re.Match[str]) -> str:
        macro, given = macros.get(call[1]), split_arguments(call[2])
        if macro is None or len(given) != len(macro.parameters or ()):
            return f"{call[1]}({_expanded(call[2], macros, depth + 1)})"
        values = dict(zip(macro.parameters or (), given, strict=True))
        return _expanded(replace_names(macro.body, lambda name: values.get(name, name)), macros, depth + 1)

    return _CALL.sub(written_out, text) if depth < _DEEPEST_EXPANSION else text


def _without_brackets(name: str, body: str) -> str:
    """Return `p->x` for `((p))->x`. A call's brackets stay."""
    simpler = re.sub(rf"(?<![\w*)])\(\s*{name}\s*\)", name, body)
    return body if simpler == body else _without_brackets(name, simpler)


def _fields_of(name: str, macro: Macro, mark: str = "->") -> list[str]:
    return re.findall(rf"(?<![\w).>]){name}\s*{re.escape(mark)}\s*(\w+)", _without_brackets(name, macro.body))


def _rule_for(macro: Macro) -> Rule:
    """A pointer whose field the macro reads cannot be null, unless the macro tests it."""

    def is_tested(name: str) -> bool:
        test = rf"(?<![\w.>]){name}\s*(&&|\?|[!=]=\s*\(*(0|NULL|nullptr))|!\s*{name}\b(?!\s*->)"
        return re.search(test, _without_brackets(name, macro.body)) is not None

    followed = (name for name in macro.parameters or () if _fields_of(name, macro) and not is_tested(name))
    return Rule(match="", params={name: ValueRule(nullable=False) for name in followed})


def _classes_by_field(inventory: Inventory) -> dict[str, list[Type]]:
    found: dict[str, list[Type]] = {}
    for record in inventory.classes:
        for name in dict.fromkeys(member.name for member in record.members if member.is_public):
            found.setdefault(name, []).append(record.type)
    return found


def _with_pointers(macro: Macro, owners: Mapping[str, list[Type]]) -> Iterator[tuple[Type | None, ...]]:
    def choices(name: str) -> Sequence[Type | None]:
        pointed_to = _fields_of(name, macro)
        fields = pointed_to or _fields_of(name, macro, ".")
        if not fields:
            return [None]
        having_all = (type for type in owners.get(fields[0], ()) if all(type in owners.get(one, ()) for one in fields))
        return [
            type.pointer() if pointed_to else type.with_const(True).reference()
            for type in islice(having_all, _MOST_CLASSES)
        ]

    return islice(product(*map(choices, macro.parameters or ())), _MOST_CLASSES)


def _with_forwarded(
    compiler: Compiler, forms: Sequence[tuple[Macro, tuple[Type | None, ...]]]
) -> Iterator[tuple[Macro, list[Type | None]]]:
    """Try a wildcard for all the unknown arguments at once, and then for each alone among numbers."""
    asked = []
    for number, (macro, types) in enumerate(forms):
        unknown = tuple(at for at, type in enumerate(types) if type is None)
        for wild in dict.fromkeys([unknown, *((at,) for at in unknown)]):
            given = [questions.wildcard(at) if at in wild else type or INT64 for at, type in enumerate(types)]
            asked.append((number, questions.macro_call(macro.name, given)))
    known = [list(types) for _, types in forms]
    for (number, _), called in zip(asked, compiler.all_callees([call for _, call in asked]), strict=True):
        for function in called or ():
            # In a condition, an argument is a number as much as a `bool`.
            if (
                (found := _WILDCARD.fullmatch(function.scope))
                and function.role == "conversion"
                and function.result.kind is not Kind.BOOL
            ):
                known[number][int(found[1])] = known[number][int(found[1])] or function.result.unqualified()
    return ((macro, types) for (macro, _), types in zip(forms, known, strict=True))


def _with_numbers(macro: Macro, known: Sequence[Type | None]) -> Iterator[tuple[Type, ...]]:
    # A cast would make a pointer of any number.
    if None not in known or not _POINTER_CAST.search(macro.body):
        yield from dict.fromkeys(tuple(type or number for type in known) for number in (INT64, DOUBLE))


def _bind(
    inventory: Inventory, macro: Macro, types: Sequence[Type], result: Type, called: Sequence[Function]
) -> Findings:
    function = Function(
        name=macro.name,
        scope="",
        header=macro.header,
        line=macro.line,
        doc=macro.doc,
        role="function",
        result=result if result.referent.kind in (Kind.RECORD, Kind.ARRAY) else result.referent.unqualified(),
        parameters=tuple(Parameter(name, type) for name, type in zip(macro.parameters or (), types, strict=True)),
        body_symbols=frozenset(
            (one.symbol, one.qualified) for one in called if one.symbol and not one.name.startswith("__")
        ),
    )
    scope, name = inventory.names.scope_of(macro), inventory.names.of(macro)
    callee = Callee(Invocation.MACRO_CALL, text=macro.name)
    call = Call(function=function, scope=scope, verb=Verb.DEF, name=name, callee=callee, rule=_rule_for(macro))
    for row in plan_call(inventory, call):
        yield Member(scope, replace(row, declarations=(macro.key,)), macro.header)
