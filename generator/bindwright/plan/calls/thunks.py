"""Writes the C++ statements of a call."""

import re

from bindwright.model import Kind
from bindwright.plan.calls.argument import Argument
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.results import Result
from bindwright.preset.schema import Check, Rule, ValueRule
from bindwright.spelling import cpp_string


def call_statements(
    call: Call, rule: Rule, planned: list[Argument], rules: list[ValueRule], result: Result, count: int
) -> str:
    """Return the body that passes the first `count` arguments, and leaves the rest to their defaults."""
    arguments = planned[:count]
    statements = [statement for argument in arguments for statement in argument.before]
    expressions = [argument.expression for argument in arguments]
    written = _written_in_rules(rule, rules)
    for index, name in enumerate(argument.name for argument in arguments):
        # A rule's C++ knows the parameters by their Python names.
        if written and re.search(rf"(?<![\w.>]){re.escape(name)}\b", written) and not rules[index].value:
            statements.append(f"auto&& {name} = {expressions[index]};")
            expressions[index] = f"static_cast<decltype({name})>({name})"
    statements += [*map(_statement, rule.before), *(line for argument in arguments for line in argument.requires)]
    checks = [*result.checks, *(line for argument in arguments for line in argument.checks)]
    statements += _checked(call, call.invoke(expressions), result, [*checks, *map(_statement, rule.after)])
    return " ".join(filter(None, statements + [line for argument in arguments for line in argument.after]))


def _checked(call: Call, expression: str, result: Result, checks: list[str]) -> list[str]:
    if checks and call.verb == "init":
        guard = "auto bw_guard = bwrt::finally([&] { if (!bw_done) delete result; });"
        made = f"auto* result = {expression}; bool bw_done = false;"
        return [made, guard, *checks, "bw_done = true;", result.give("result")]
    if checks and call.function.result.kind is not Kind.VOID:
        return [f"auto&& result = {expression};", *checks, result.give("static_cast<decltype(result)>(result)")]
    return [result.give(expression), *checks]


def _written_in_rules(rule: Rule, rules: list[ValueRule]) -> str:
    values = [value for value in (rule.result, *rules) if value]
    texts = (text for value in values for text in (value.length, value.value, value.owned) if isinstance(text, str))
    return " ".join([*map(_statement, (*rule.before, *rule.after)), *texts])


def _statement(check: Check | str) -> str:
    if isinstance(check, str):
        return " ".join(check.splitlines()).rstrip("; ") + ";"
    message = cpp_string(check.message or f"this does not hold: {check.require}")
    return f"if (!({' '.join(check.require.splitlines())})) bwrt::fail({cpp_string(check.raises)}, {message});"
