"""Turns one C++ function into the entries, and the thunk, that call it."""

import re

from clang.cindex import Type
from msgspec.structs import replace

from bindwright.model import VOID, Function, Parameter
from bindwright.plan.calls import lifetimes
from bindwright.plan.calls.argument import Argument
from bindwright.plan.calls.arguments import plan_arguments
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.entries import Entries
from bindwright.plan.calls.inputs import STREAMS
from bindwright.plan.calls.results import Result, plan_result
from bindwright.plan.context import Context
from bindwright.plan.names import python_name
from bindwright.plan.rules import NO_VALUE_RULE, for_parameter
from bindwright.plan.tables import (
    Entry,
    Unbindable,
    deleted,
)
from bindwright.preset.schema import Rule, ValueRule


def plan_call(context: Context, call: Call) -> list[Entry]:
    function = call.function
    if function.deleted:
        raise deleted()
    if function.variadic:
        raise Unbindable("it takes `...`", "an adapter function with fixed parameters", "variadic")
    if function.reference_qualifier == "&&":
        raise Unbindable("it can be called only on a temporary")
    context.require_symbol(function.symbol)
    for symbol, name in sorted(function.body_symbols):
        context.require_symbol(symbol, f"`{name}`, which it calls")
    rule = call.rule or context.rules.of(function)
    parameters = list(function.parameters if call.parameters is None else call.parameters)
    rules = [for_parameter(rule, parameter, index) for index, parameter in enumerate(parameters)]
    if call.this:
        parameters.insert(0, call.this)
        rules.insert(0, rule.this or NO_VALUE_RULE)
    names = _names(parameters, rules, rule, call.this is not None)
    arguments = plan_arguments(context, function, parameters, names, rules)
    result = call.result or plan_result(context, _result_type(function, arguments), rule.result or NO_VALUE_RULE)
    _apply_bytes(rule, rules, arguments, result)
    if any(argument.output and argument.value and argument.value.points_to for argument in arguments):
        result = replace(result, points_to=result.points_to | {"*"}) if not result.borrows else result
    lifetimes.mark(context, function, list(zip(parameters, rules, arguments, strict=False)), result)
    _mark_deleters(context, function, arguments)
    return Entries(context, call, rule, parameters, rules, arguments, result).build()


def _result_type(function: Function, arguments: list[Argument]) -> Type:
    """A function that is given a stream hands it back only so that calls can be chained."""
    has_stream = any("sstream" in argument.includes for argument in arguments)
    return (
        VOID
        if has_stream and function.result.is_reference and function.result.target.name in STREAMS
        else function.result
    )


def _names(parameters: list[Parameter], rules: list[ValueRule], rule: Rule, is_method: bool) -> list[str]:
    names: list[str] = []
    for index, (parameter, own) in enumerate(zip(parameters, rules, strict=True)):
        name = own.name or python_name(parameter.name, snake_case=rule.snake_case) or f"arg{index - is_method}"
        name = name.lstrip("_") or "arg" if name.startswith("__") else name
        while name in names or name == "self" or name != python_name(name):
            name += "_"
        names.append("self" if is_method and not index else name)
    return names


def _apply_bytes(rule: Rule, rules: list[ValueRule], arguments: list[Argument], result: Result) -> None:
    def as_bytes(annotation: str, setting: bool | str) -> str:
        return re.sub(r"\bstr\b(?!,)" if setting == "values" else r"\bstr\b", "bytes", annotation)

    setting = rule.result.bytes if rule.result and rule.result.bytes is not None else rule.bytes
    if setting and result.key:
        result.words = [*result.words, "bytes"] + ["textkeys"] * (setting == "values")
        result.annotation = "bytes" if result.annotation == "ArrayView[int]" else as_bytes(result.annotation, setting)
    for own, argument in zip(rules, arguments, strict=False):
        if argument.output and (rule.bytes if own.bytes is None else own.bytes):
            argument.words.append("bytes")
            argument.output = as_bytes(argument.output, True)


def _mark_deleters(context: Context, function: Function, arguments: list[Argument]) -> None:
    """Calling a class's own deleter ends the object, so that it is not deleted again."""
    if len(arguments) == 1 and arguments[0].value and arguments[0].value.family == "class":
        record = context.records.get(arguments[0].value.cpp.removeprefix("struct "))
        if record and context.rules.of(record).deleter in (function.qualified, function.name):
            arguments[0].words.append("expires")
