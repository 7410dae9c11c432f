"""Binds the macros that are constants."""

from collections.abc import Sequence

from bindwright.model import LONG, Kind, Macro, Type
from bindwright.plan.calls.results import plan_result, text_result
from bindwright.plan.data.call_code import CallCode, Callee, Invocation, Returning
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, Member, attempt
from bindwright.plan.members.variables import accessor
from bindwright.plan.survey import questions
from bindwright.vocabulary import Verb

_NO_CONSTANT = Unbindable("it is not a constant number or string", cause=Cause.MACRO)


def bind_macros(inventory: Inventory, macros: Sequence[Macro]) -> Findings:
    yield from (Outcome(macro, _NO_CONSTANT) for macro in macros)
    compiler = inventory.compiler
    candidates = [macro for macro in macros if macro.is_expression]
    # A macro that is no constant can leave the parser confused, which spoils only its own trial.
    failed = compiler.errors([questions.constant_trial(at, macro.name) for at, macro in enumerate(candidates)])
    constants = [macro for at, macro in enumerate(candidates) if at not in failed]
    types = compiler.types([questions.type_of_macro(macro.name) for macro in constants])
    for macro, type in zip(constants, types, strict=True):
        if type and (type.is_number or type.kind is Kind.ENUM or type.name == "const char *"):
            yield from attempt(macro, _bind_macro(inventory, macro, type))


def _bind_macro(inventory: Inventory, macro: Macro, type: Type) -> Findings:
    if type.kind is Kind.POINTER:
        result = text_result(Returning.STRING_LITERAL)
    else:
        is_unbound_enum = type.kind is Kind.ENUM and not inventory.names.own_key(type.name)
        result = plan_result(inventory, LONG if is_unbound_enum else type, raises=False)
    scope, code = inventory.names.scope_of(macro), CallCode(Callee(Invocation.MACRO, text=macro.name), (), result.code)
    yield Member(
        scope, accessor(macro, scope, Verb.CONSTANT, inventory.names.of(macro), code, [], result), macro.header
    )
