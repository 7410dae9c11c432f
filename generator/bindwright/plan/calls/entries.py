"""Makes a planned call's rows: its own, and those of its defaults and deleters."""

import re
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from bindwright.model import Default, Kind, Parameter
from bindwright.plan.calls.argument import Argument
from bindwright.plan.calls.call import Call
from bindwright.plan.calls.results import Result, plan_result
from bindwright.plan.calls.thunks import call_statements
from bindwright.plan.context import Context
from bindwright.plan.rules import NO_VALUE_RULE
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
from bindwright.plan.values import Travel
from bindwright.preset.schema import Rule, ValueRule


class Entries:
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
        with_first = partial(call_statements, self._call, self._rule, self._arguments, self._rules, self._result)
        shorter = [at for at in self._left_to_cpp if all(later in self._shown_defaults for later in range(at, total))]
        cases = [f"if (bw[0].n == {count}) {{ {with_first(count)} return; }}" for count in shorter]
        return " ".join([*cases, with_first(total)])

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
                *call.rank,
            ),
            doc=function.doc,
        )


def _abbreviate(spec: str, scope: str) -> str:
    return spec.replace(f": {scope} ", ": Self ", 1)
