"""Turns one C++ function into the entries, and the thunk, that call it."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bindwright.model import Default, Function, Kind, Parameter, Type
from bindwright.plan import lifetimes
from bindwright.plan.arguments import Argument, ArgumentPlanner
from bindwright.plan.context import Context
from bindwright.plan.families.value import Travel
from bindwright.plan.names import python_name
from bindwright.plan.results import Result, plan_result
from bindwright.plan.rules import NO_VALUE_RULE, for_parameter
from bindwright.plan.tables import (
    Entry,
    Need,
    PythonParameter,
    PythonSignature,
    Unbindable,
    add_needs,
    identifier,
    literal,
    words_after_bar,
)
from bindwright.preset.schema import Check, Rule, ValueRule
from bindwright.spelling import cpp_string

Invoke = Callable[[list[str]], str]  # from the arguments, `self` first, to the C++ call


class Call(Struct, kw_only=True):
    """A function as Python will see it."""

    function: Function
    scope: str  # the key of its table
    verb: str  # "def", "method" or "init"
    name: str
    invoke: Invoke
    this: Parameter | None = None
    parameters: Sequence[Parameter] | None = None  # if they are not the function's own
    includes: tuple[str, ...] = ()
    prefers_const: bool = False
    flags: list[str] = []
    result: Result | None = None  # if it is not the function's own
    rule: Rule | None = None
    tag: str = ""  # the key of a class that Python passes to choose this template instance


def this_of(type: Type, const: bool) -> Parameter:
    return Parameter("self", type.with_const(const).reference())


def plan_call(context: Context, call: Call) -> list[Entry]:
    function = call.function
    if function.deleted:
        raise Unbindable("it is deleted", cause="deleted")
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
    arguments = _plan_arguments(parameters, names, ArgumentPlanner(context, parameters, names, rules, function))
    result = call.result or plan_result(context, function.result, rule.result or NO_VALUE_RULE)
    _apply_bytes(rule, rules, arguments, result)
    if any(argument.output and argument.value and argument.value.points_to for argument in arguments):
        result = replace(result, points_to=result.points_to | {"*"}) if not result.borrows else result
    lifetimes.mark(context, function, list(zip(parameters, rules, arguments, strict=False)), result)
    _mark_deleters(context, function, arguments)
    return _Entries(context, call, rule, parameters, rules, arguments, result).build()


def _names(parameters: list[Parameter], rules: list[ValueRule], rule: Rule, is_method: bool) -> list[str]:
    names: list[str] = []
    for index, (parameter, own) in enumerate(zip(parameters, rules, strict=True)):
        name = own.name or python_name(parameter.name, snake_case=rule.snake_case) or f"arg{index - is_method}"
        name = name.lstrip("_") or "arg" if name.startswith("__") else name
        while name in names or name == "self" or name != python_name(name):
            name += "_"
        names.append("self" if is_method and not index else name)
    return names


def _plan_arguments(parameters: list[Parameter], names: list[str], planner: ArgumentPlanner) -> list[Argument]:
    arguments = []
    for index, parameter in enumerate(parameters):
        try:
            arguments.append(planner.plan(index))
        except Unbindable as verdict:
            if parameter.default is None:
                raise Unbindable(f"parameter `{names[index]}`: {verdict.reason}", verdict.hint, verdict.cause) from None
            # C++ supplies the defaults from here on.
            break
    return arguments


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


class _Entries:
    def __init__(
        self,
        context: Context,
        call: Call,
        rule: Rule,
        parameters: list[Parameter],
        rules: list[ValueRule],
        arguments: list[Argument],
        result: Result,
    ) -> None:
        self._context, self._call, self._rule, self._rules = context, call, rule, rules
        self._parameters, self._arguments, self._result = parameters, arguments, result
        self._thunk = identifier(call.scope, call.name, f"{call.verb} {call.function.id}")
        self._shown_defaults: dict[int, str] = {}
        self._left_to_cpp: list[int] = []
        self._extras: list[Entry] = []

    def build(self) -> list[Entry]:
        for index, argument in enumerate(self._arguments):
            default = self._parameters[index].default
            if default and argument.is_passed and "count" not in argument.words:
                self._add_default(index, argument, default)
        self._add_deleters()
        counted = [at for at, argument in enumerate(self._arguments) if "count" in argument.words]
        later = range(counted[0], len(self._arguments)) if counted else ()
        if all(at in counted or at in self._shown_defaults or not self._arguments[at].is_passed for at in later):
            for index in counted:
                self._arguments[index].words.append("optional")
                self._shown_defaults[index] = "..."
            return [self._entry(self._arguments, self._body())]
        # A count in the middle can be passed or left out: two overloads of one thunk.
        without = [
            replace(a, words=[*a.words, "hidden"]) if at in counted else a for at, a in enumerate(self._arguments)
        ]
        return [self._entry(self._arguments, self._body()), self._entry(without, "")]

    def _add_default(self, index: int, argument: Argument, default: Default) -> None:
        value = argument.value
        is_null = default.is_literal and default.value is None and "None" in argument.annotation
        if is_null or (default.value is not None and value and (value.travel is Travel.NUMBER or value.key == "cstr")):
            shown = default.value
            if isinstance(shown, int) and value:
                shown = bool(shown) if value.key == "bool" else float(shown) if value.member == "d" else shown
                shown = chr(shown) if value.key.startswith("char") and isinstance(shown, int) and shown >= 0 else shown
            if not (value and value.key.startswith("char") and isinstance(shown, int)) and not self._rules[index].cast:
                argument.words.append(f"default={literal(shown)}")
                is_plain = not (value and value.family == "enum") and not re.search("inf|nan", literal(shown)[:4])
                self._shown_defaults[index] = repr(shown) if is_plain else "..."
                return
        argument.words.append("optional")
        self._shown_defaults[index] = "..."
        self._left_to_cpp.append(index)
        if index + 1 < len(self._arguments) and value:
            self._add_default_maker(index, default)

    def _add_default_maker(self, index: int, default: Default) -> None:
        """Respell a default, for when a later argument is given and this one is not."""
        type = self._parameters[index].type
        is_shared = type.kind is Kind.REFERENCE and not type.target.const
        try:
            made = plan_result(self._context, type if is_shared else type.referent, NO_VALUE_RULE, raises=False)
        except Unbindable:
            return
        spelling = (type if is_shared else type.referent.with_const(False)).spelling
        body = made.give(f"[]() -> bwrt::Same<{spelling}> {{ return {default.code}; }}()")
        spec = f"+default {index + 1}(){made.spec}"
        self._extras.append(Entry(spec=spec, thunk=f"{self._thunk}_default{index}", body=body, needs=made.needs))

    def _add_deleters(self) -> None:
        owned = [(0, self._rule.result, self._call.function.result, self._result.words)]
        owned += [
            (at + 1, self._rules[at], self._parameters[at].type.target, a.words)
            for at, a in enumerate(self._arguments)
            if a.output
        ]
        for place, rule, type, words in owned:
            if rule and rule.deleter and "owned" in words:
                body = f"{rule.deleter}(static_cast<{type.target.with_const(False).pointer().name}>(bw));"
                thunk = f"{self._thunk}_deleter{place}"
                self._extras.append(
                    Entry(spec=f"+deleter {place}", thunk=thunk, body=body, form="deleter", essential=True)
                )

    def _body(self) -> str:
        total = len(self._arguments)
        shorter = [at for at in self._left_to_cpp if all(later in self._shown_defaults for later in range(at, total))]
        cases = [f"if (bw[0].n == {count}) {{ {self._statements(count)} return; }}" for count in shorter]
        return " ".join([*cases, self._statements(total)])

    def _statements(self, count: int) -> str:
        arguments, rule, result = self._arguments[:count], self._rule, self._result
        statements = [statement for argument in arguments for statement in argument.before]
        expressions = [argument.expression for argument in arguments]
        checks = [statement for argument in arguments for statement in argument.checks]
        texts = [
            *map(_statement, (*rule.before, *rule.after)),
            *(str(r.length) for r in (rule.result, *self._rules) if r and r.length),
        ]
        texts += [
            text for r in (rule.result, *self._rules) if r for text in (r.value, r.owned) if isinstance(text, str)
        ]
        for index in range(count):
            # A rule's C++ knows the parameters by their Python names.
            name = arguments[index].name
            if (
                any(re.search(rf"(?<![\w.>]){re.escape(name)}\b", text) for text in texts)
                and not self._rules[index].value
            ):
                statements.append(f"auto&& {name} = {expressions[index]};")
                expressions[index] = f"static_cast<decltype({name})>({name})"
        statements += [*map(_statement, rule.before), *(line for argument in arguments for line in argument.requires)]
        call = self._call.invoke(expressions)
        checks = [*result.checks, *checks, *map(_statement, rule.after)]
        if checks and self._call.verb == "init":
            guard = "auto bw_guard = bwrt::finally([&] { if (!bw_done) delete result; });"
            statements += [f"auto* result = {call}; bool bw_done = false;", guard, *checks, "bw_done = true;"]
            call = "result"
        elif checks and self._call.function.result.kind is not Kind.VOID:
            statements += [f"auto&& result = {call};", *checks]
            call, checks = "static_cast<decltype(result)>(result)", []
        statements.append(result.give(call))
        if self._call.verb != "init":
            statements += checks
        return " ".join(filter(None, statements + [line for argument in arguments for line in argument.after]))

    def _entry(self, arguments: Sequence[Argument], body: str) -> Entry:
        call, function, result = self._call, self._call.function, self._result
        flags = (
            call.flags
            + ["nogil"] * bool(self._rule.release_gil)
            + ["virtual"] * (function.virtual and call.verb == "method")
        )
        needs = dict(result.needs)
        for argument in arguments:
            add_needs(needs, argument.needs)
        specs = [_abbreviate(argument.spec, call.scope) for argument in arguments]
        shown = [
            PythonParameter(a.name, a.annotation, self._shown_defaults.get(at))
            for at, a in enumerate(arguments)
            if a.is_passed
        ]
        if call.tag:
            place = int(bool(shown) and shown[0].name == "self")
            specs.insert(place, f"type: {call.tag} tag")
            shown.insert(place, PythonParameter("type", f"type[@{call.tag}]"))
            body = re.sub(r"\bbw\[(\d+)\]", lambda slot: f"bw[{int(slot[1]) + (int(slot[1]) > place)}]", body)
            needs[call.tag] = Need.IN
        outputs = [result.annotation] * bool(result.key) + [
            argument.output for argument in arguments if argument.output
        ]
        returns = "None" if not outputs else outputs[0] if len(outputs) == 1 else f"tuple[{', '.join(outputs)}]"
        passed = [argument for argument in arguments if argument.is_passed]
        origins = self._context.origins.get(function.id, [])
        return Entry(
            spec=f"{call.verb} {call.name}({', '.join(specs)}){result.spec}{words_after_bar(flags)}",
            thunk=self._thunk,
            body=body,
            needs=needs,
            includes=(*call.includes, *(header for argument in arguments for header in argument.includes)),
            extras=[extra if body else replace(extra, body="") for extra in self._extras],
            declarations=tuple(one.key for one in (function, *origins)),
            signature=PythonSignature(tuple(shown), returns),
            order=(
                *(a.rank for a in passed if a.name != "self"),
                999,
                *(("const" in a.words) != call.prefers_const for a in passed),
            ),
            doc=function.doc,
        )


def _abbreviate(spec: str, scope: str) -> str:
    return spec.replace(f": {scope} ", ": Self ", 1)


def _statement(check: Check | str) -> str:
    if isinstance(check, str):
        return " ".join(check.splitlines()).rstrip("; ") + ";"
    message = cpp_string(check.message or f"this does not hold: {check.require}")
    return f"if (!({' '.join(check.require.splitlines())})) bwrt::fail({cpp_string(check.raises)}, {message});"
