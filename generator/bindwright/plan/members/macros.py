"""Binds the macros that are constants."""

from bindwright.model import LONG, Kind, Macro, Type
from bindwright.plan.calls.results import plan_result
from bindwright.plan.context import Context
from bindwright.plan.members.variables import add_accessor
from bindwright.plan.names import name_of, scope_of
from bindwright.plan.rules import NO_VALUE_RULE
from bindwright.plan.tables import (
    Unbindable,
)


def bind_macros(context: Context, macros: list[Macro]) -> None:
    candidates = [macro for macro in macros if macro.is_expression]
    for macro in macros:
        context.skip(macro, Unbindable("it is not a constant number or string", cause="macro"))
    # A macro that is no constant can leave the parser confused, which spoils only its own line.
    trials = [f"namespace bw_{at} {{ constexpr auto value = ({macro.name}); }}" for at, macro in enumerate(candidates)]
    failed = context.compiler.errors(trials)
    constants = [macro for index, macro in enumerate(candidates) if index not in failed]
    types = context.compiler.types([f"decltype(bwrt::decay(({macro.name})))" for macro in constants])
    for macro, type in zip(constants, types, strict=True):
        if type and (type.is_number or type.kind is Kind.ENUM or type.name == "const char *"):
            with context.binding(macro):
                _bind_macro(context, macro, type)


def _bind_macro(context: Context, macro: Macro, type: Type) -> None:
    table = context.namespace_table(scope_of(context, macro), macro.header)
    if type.kind is Kind.ENUM and type.name not in context.keys:
        type = LONG
    result = plan_result(context, type, NO_VALUE_RULE, raises=False)
    spec, body = f"(){result.spec}", result.give(f"({macro.name})")
    if type.kind is Kind.POINTER:
        spec, body = "() -> strview", f"bwrt::literal(bw[0], ({macro.name}));"
    add_accessor(
        table, macro, "constant", name_of(context, macro), spec, body, result.annotation.removesuffix(" | None")
    ).needs = result.needs
