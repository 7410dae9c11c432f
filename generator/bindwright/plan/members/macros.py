"""Binds the macros that are constants, and those that give a function or a type another name."""

import re
from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bindwright.model import LONG, Function, Kind, Macro, Type
from bindwright.plan.calls.results import plan_result, text_result
from bindwright.plan.data.call_code import CallCode, Callee, Invocation, Returning
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable
from bindwright.plan.data.rows import CallRow, DataRow, Row
from bindwright.plan.data.uses import ALL, needs_of
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Finding, Findings, Member, attempt
from bindwright.plan.members.function_macros import bind_function_macros
from bindwright.plan.members.variables import accessor
from bindwright.plan.survey import questions
from bindwright.vocabulary import Verb

_NO_CONSTANT = Unbindable("it is not a constant, a name or an expression of plain arguments", cause=Cause.MACRO)
_HIDDEN = Unbindable("a declaration has the same name", cause=Cause.MACRO)
_CAST_OF_NUMBER = re.compile(r"\(*\s*\([\w\s(),*]+\)\s*\(?\s*-?\s*\d\w*\s*\)*")
_NAME_OR_CALL = re.compile(r"[\w:]+\s*(\([\w\s,()]*\))?")  # another macro may paste the name together
_TEXTS = ("const char *", "const char8_t *")


def bind_macros(inventory: Inventory, macros: Sequence[Macro], declared: Sequence[Finding]) -> Findings:
    """`declared` is what is bound in the namespaces already."""
    members = [one for one in declared if isinstance(one, Member)]
    taken = {(member.scope, member.row.name) for member in members if isinstance(member.row, Row)}
    candidates = []
    for macro in macros:
        home = inventory.names.scope_of(macro), inventory.names.of(macro)
        is_hidden = home in taken or inventory.names.is_taken(*home)
        yield Outcome(macro, _HIDDEN if is_hidden else _NO_CONSTANT)
        if macro.is_expression and not is_hidden:
            candidates.append(macro)
    yield from bind_function_macros(inventory, [macro for macro in candidates if macro.parameters is not None])
    objects = [macro for macro in candidates if macro.parameters is None]
    constants = dict(_constants(inventory, objects))
    for macro, type in constants.items():
        yield from attempt(macro, _bind_macro(inventory, macro, type))
    yield from _bind_aliases(inventory, [macro for macro in objects if macro not in constants], members)


def _constants(inventory: Inventory, macros: Sequence[Macro]) -> Iterator[tuple[Macro, Type]]:
    compiler = inventory.compiler
    # A macro that is no constant can leave the parser confused, which spoils only its own trial.
    failed = compiler.errors([questions.constant_trial(at, macro.name) for at, macro in enumerate(macros)])
    # A number that is cast to a pointer is no constant to C++, though it is to C.
    casts = [macro for at, macro in enumerate(macros) if at in failed and _CAST_OF_NUMBER.fullmatch(macro.body)]
    constants = [*(macro for at, macro in enumerate(macros) if at not in failed), *casts]
    types = compiler.types([questions.type_of_macro(macro.name) for macro in constants])
    for macro, type in zip(constants, types, strict=True):
        is_marker = type and type.is_function_pointer and _CAST_OF_NUMBER.fullmatch(macro.body)
        if type and (type.is_number or type.kind is Kind.ENUM or type.name in _TEXTS or is_marker):
            yield macro, type


def _bind_aliases(inventory: Inventory, macros: Sequence[Macro], members: Sequence[Member]) -> Findings:
    macros = [macro for macro in macros if _NAME_OR_CALL.fullmatch(macro.body)]
    compiler, rows = inventory.compiler, _rows_by_function(inventory, members) if macros else {}
    types = compiler.types([macro.name for macro in macros])
    functions = compiler.callees([f"&{macro.name}" for macro in macros])
    for macro, type, function in zip(macros, types, functions, strict=True):
        scope, name = inventory.names.scope_of(macro), inventory.names.of(macro)
        if type and (key := inventory.names.key(type.name)):
            needs = needs_of([inventory.value(type).use(ALL)])
            row = DataRow(verb=Verb.ALIAS, name=name, key=key, needs=needs, declarations=(macro.key,))
            yield Member(scope, row, macro.header)
        # Overloaded functions have no address, and are known by the macro's text.
        for member in rows.get(function.qualified if function else macro.body, ()):
            if member.scope == scope and isinstance(member.row, CallRow):
                yield replace(member, row=replace(member.row, name=name, declarations=(macro.key,)))


def _rows_by_function(inventory: Inventory, members: Sequence[Member]) -> dict[str, list[Member]]:
    names = {one.key: one.qualified for one in inventory.selection.free if isinstance(one, Function)}
    found: dict[str, list[Member]] = {}
    for member in members:
        if isinstance(member.row, CallRow) and member.row.verb is Verb.DEF and member.row.declarations:
            found.setdefault(names.get(member.row.declarations[0], ""), []).append(member)
    return found


def _bind_macro(inventory: Inventory, macro: Macro, type: Type) -> Findings:
    if type.name in _TEXTS:
        result = text_result(Returning.STRING_LITERAL)
    else:
        is_unbound_enum = type.kind is Kind.ENUM and not inventory.names.own_key(type.name)
        result = plan_result(inventory, LONG if is_unbound_enum else type, raises=False)
    scope, code = inventory.names.scope_of(macro), CallCode(Callee(Invocation.MACRO, text=macro.name), (), result.code)
    yield Member(
        scope, accessor(macro, scope, Verb.CONSTANT, inventory.names.of(macro), code, [], result), macro.header
    )
