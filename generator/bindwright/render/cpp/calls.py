"""Renders a thunk that calls C++. This is where its arguments get their slots."""

from collections.abc import Sequence

from msgspec import Struct

from bindwright.plan.data.call_code import ArgumentCode, CallCode, Invocation, Passing, ResultCode, Returning
from bindwright.render.cpp.expressions import expression, forward, place, slot_at, take
from bindwright.render.cpp.invocations import invocation
from bindwright.render.cpp.macros import find_macro, macro
from bindwright.render.cpp.specs import position_of
from bindwright.spelling import spell
from bindwright.vocabulary import word

_NEW_OBJECTS = (Returning.NEW_OBJECT, Returning.NEW_OVERRIDER)


class Placed(Struct, frozen=True):
    """An argument, with the C++ for its slot, its partner's slot, and the local variable that it may need."""

    code: ArgumentCode
    slot: str
    partner: str
    variable: str


class Body(Struct, frozen=True, kw_only=True):
    """The parts of a call, in the order that templates/cpp/call.j2 runs them."""

    preparations: str
    names_in_rules: list[tuple[str, str]]
    requirements: str
    call: str  # empty if `returning` makes the call itself
    result: str  # the variable that holds what the call gives, if there is one
    is_guarded: bool  # that is a new object, to be deleted if a check raises
    checks: str
    returning: str
    outputs: str


def call_thunk(name: str, code: CallCode) -> str:
    names = [argument.name for argument in code.arguments]
    placed = [_place(argument, names) for argument in code.arguments]
    counts = map(names.index, code.may_stop_at)
    shorter = [(count, _body(code, placed[:count], left_out=code.arguments[count:])) for count in counts]
    return macro("call", "thunk")(name, code, shorter, _body(code, placed))


def returning(result: ResultCode, value: str, variable: str = "") -> str:
    """Return the statements that put a value in slot 0. `variable` holds the value, if anything does."""
    statements = []
    if result.owned_if:
        statements.append(macro("results", "owned_if")(result.owned_if, variable))
    if result.replacement:
        value = expression(result.replacement)
    if result.cast:
        value = f"({spell(result.cast)})({value})"
    if result.status and result.status.value:
        statements.append(macro("results", "unwrap")(result.status))
        value = f"bw_unwrap({variable})"
    if result.returning is not Returning.NOTHING or not variable:
        statements.append(macro("results", word(result.returning))(result, value))
    return "".join(statements)


def _place(argument: ArgumentCode, names: Sequence[str]) -> Placed:
    has_partner_slot = argument.partner and argument.passing is not Passing.CALLBACK
    partner = slot_at(position_of(argument.partner, names)) if has_partner_slot else ""
    return Placed(argument, slot_at(position_of(argument.name, names)), partner, f"bw_arg_{argument.name}")


def _body(code: CallCode, placed: Sequence[Placed], left_out: Sequence[ArgumentCode] = ()) -> Body:
    names_in_rules = [
        (name, invocation(one.default, [])) for one in left_out if one.default for name in one.names_in_rules
    ]
    operands = []
    for argument in placed:
        if argument.code.passing is Passing.NOT_AT_ALL:
            continue
        operand = _operand(argument)
        for name in argument.code.names_in_rules:
            names_in_rules.append((name, operand))
            operand = forward(name)
        operands += ['"%s"', operand] if argument.code.is_format else [operand]
    requirements = _stage("require", placed)
    if code.callee.invocation is Invocation.PRINT:
        requirements += macro("call", "prepare_print")(operands[0])
    elif code.callee.invocation is Invocation.PROTECTED_METHOD:
        requirements += macro("call", "prepare_protected_method")(code.callee, operands[0])
    call, checks, result = invocation(code.callee, operands), _stage("check", placed), code.result
    is_new_object = result.returning in _NEW_OBJECTS
    may_raise_after = bool(code.after or result.status or checks.strip())
    is_called_first = may_raise_after or bool(result.replacement or result.owned_if) or code.result_is_named_in_rule
    variable = ""
    if is_called_first and (is_new_object or not code.is_void):
        variable = "result" if code.result_is_named_in_rule else "bw_result"
    if result.status:
        checks = macro("results", "raise_if_failed")(result.status, variable) + checks
    has_nothing_left = is_called_first and not variable and not result.replacement
    return Body(
        preparations=_stage("prepare", placed),
        names_in_rules=names_in_rules,
        requirements=requirements,
        call=call if is_called_first else "",
        result=variable,
        is_guarded=is_new_object and may_raise_after,
        checks=checks,
        returning="" if has_nothing_left else returning(result, forward(variable) if variable else call, variable),
        outputs=_stage("output", placed),
    )


def _stage(stage: str, placed: Sequence[Placed]) -> str:
    """Return the arguments' statements from templates/cpp/arguments.j2."""
    found = ((find_macro("arguments", f"{stage}_{word(argument.code.passing)}"), argument) for argument in placed)
    return "".join(statements(argument) for statements, argument in found if statements)


def _operand(argument: Placed) -> str:
    code, operand = argument.code, _plain_operand(argument)
    if code.takes_address:
        operand = f"&{operand}"
    if code.is_dereferenced:
        operand = f"*{operand}"
    return f"({spell(code.cast)})({operand})" if code.cast else operand


def _plain_operand(argument: Placed) -> str:
    code, slot, variable = argument.code, argument.slot, argument.variable
    match code.passing:
        case Passing.REFERENCE:
            return place(code.type, slot)
        case Passing.VALUE if code.carrier:
            return take(code.carrier, slot)
        case Passing.POINTER:
            return f"static_cast<{spell(code.type)}*>({slot}.p)"
        case Passing.COPY if code.carrier:
            return f"{spell(code.type)}({take(code.carrier, slot)})"
        case Passing.MOVE:
            return f"bwrt::move({place(code.type, slot)})"
        case Passing.NEW_OBJECT if code.carrier:
            return f"({slot}.p ? new {spell(code.type)}({take(code.carrier, slot)}) : nullptr)"
        case Passing.OUT_ARRAY:
            return f"({spell(code.type)}*){variable}.data()"
        case Passing.INITIALIZER_LIST:
            return f"bwrt::list_of(static_cast<{spell(code.type)}*>({slot}.p), {slot}.n)"
        case Passing.WIDE_TEXT:
            return f"({variable} ? {variable}->c_str() : nullptr)"
        case Passing.END:
            return f"static_cast<{spell(code.type)}*>({argument.partner}.p) + {argument.partner}.n"
        case Passing.CALLBACK:
            return f"({slot}.p ? {variable} : nullptr)"
        case Passing.USER_DATA:
            return f"{argument.partner}.p"
        case Passing.SLOT:
            return slot
        case Passing.WRITTEN:
            return expression(code.written)
        case _:
            return variable
