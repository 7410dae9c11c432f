"""Spells the one expression of a thunk that runs the library's code."""

from collections.abc import Sequence

from bindwright.cpp_text import cpp_string
from bindwright.model import Function, Kind, Type
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.render.cpp.expressions import member_variable, new_expression, unexpanded
from bindwright.spelling import spell, spell_arguments, spell_name


def invocation(callee: Callee, operands: Sequence[str]) -> str:
    listed, rest = ", ".join(operands), ", ".join(operands[1:])
    match callee.invocation:
        case Invocation.METHOD:
            return f"{_function(callee, operands[0])}({rest})"
        case Invocation.FUNCTION if callee.function:
            return f"static_cast<{spell(_type_of(callee.function))}*>(&{_named(callee, '')})({listed})"
        case Invocation.FUNCTION:
            return f"{_function(callee, '')}({listed})"
        case Invocation.HIDDEN_FRIEND:
            return f"{callee.text}({listed})"
        case Invocation.CALL:
            return f"({operands[0]})({rest})"
        case Invocation.PROTECTED_METHOD:
            return f"(({operands[0]}).*bw_method)({rest})"
        case Invocation.CONSTRUCTOR:
            return f"{new_expression(callee.uses_room)} {spell(callee.type)}({listed})"
        case Invocation.AGGREGATE:
            return f"{new_expression(callee.uses_room)} {spell(callee.type)}{{{listed}}}"
        case Invocation.FACTORY:
            return f"{new_expression(callee.uses_room)} {spell(callee.type)}({_function(callee, '')}({listed}))"
        case Invocation.OVERRIDER:
            return f"new {callee.text}({listed})"
        case Invocation.READ | Invocation.WRITE | Invocation.CAST_AND_WRITE | Invocation.WRITE_CHARACTERS:
            return _access(callee, operands)
        case Invocation.MACRO:
            return f"({callee.text})"
        case Invocation.MACRO_CALL:
            return f"({callee.text}({', '.join(f'({operand})' for operand in operands)}))"
        case Invocation.REFUSAL:
            return f'bwrt::fail("TypeError", {cpp_string(callee.text)})'
        case Invocation.DEFAULT:
            return f"[]() -> {spell(callee.type)} {{ return {callee.text}; }}()"
        case _:
            return _operator(callee, operands)


def _operator(callee: Callee, operands: Sequence[str]) -> str:
    this, symbol = operands[0], callee.text
    match callee.invocation:
        case Invocation.PREFIX:
            return f"{symbol}({this})"
        case Invocation.POSTFIX:
            return f"({this}){symbol}"
        case Invocation.BINARY:
            return f"(({this}) {symbol} ({operands[1]}))"
        case Invocation.REFLECTED:
            return f"(({operands[1]}) {symbol} ({this}))"
        case Invocation.IN_PLACE:
            return f"(static_cast<void>(({this}) {symbol} ({operands[1]})), {this})"
        case Invocation.SUBSCRIPT:
            return f"({this})[{', '.join(operands[1:])}]"
        case Invocation.ASSIGN_ITEM:
            return f"({this})[{', '.join(operands[1:-1])}] = {operands[-1]}"
        case Invocation.CONVERSION:
            return f"({this}).operator bwrt::Same<{spell(callee.type)}>()"
        case Invocation.NUMBER:
            return f"static_cast<{spell(callee.type)}>({this})"
        case Invocation.FIRST_NUMBER:
            return f"bwrt::first_conversion<{', '.join(map(spell, callee.types))}>({this})"
        case Invocation.WHOLE_NUMBER:
            return f"bwrt::whole(static_cast<{spell(callee.type)}>({this}))"
        case Invocation.FOUND:
            nothing = "nullptr" if callee.type.kind is Kind.POINTER else f"({this}).end()"
            return f"({_function(callee, this)}({operands[1]}) != {nothing})"
        case Invocation.TRUTH:
            return f"static_cast<bool>({this})"
        case Invocation.PRINT:
            return "bw_text.str()"
        case Invocation.HASH:
            return f"::std::hash<{spell(callee.type)}>()({this})"
        case Invocation.ITSELF:
            return this
    raise AssertionError(callee.invocation)


def _access(callee: Callee, operands: Sequence[str]) -> str:
    """A field has the object as its first operand. A write has the value as its last."""
    if callee.invocation is Invocation.READ:
        return _named(callee, operands[0] if operands else "")
    variable, value = _named(callee, operands[0] if len(operands) > 1 else ""), operands[-1]
    if callee.invocation is Invocation.WRITE_CHARACTERS:
        return f"bwrt::write_chars({value}, reinterpret_cast<char*>({variable}), {callee.type.size})"
    if callee.invocation is Invocation.CAST_AND_WRITE:
        value = f"(decltype({variable}))({value})"
    return f"{variable} = {value}"


def _type_of(function: Function) -> Type:
    return Type(Kind.FUNCTION, function.id, parts=(function.result, *(one.type for one in function.parameters)))


def _named(callee: Callee, this: str) -> str:
    assert callee.name is not None
    if callee.field:
        return f"(({this}).*{member_variable(callee.field)})"
    return f"({this}).{callee.name.path}{spell_arguments(callee.name)}" if this else spell_name(callee.name)


def _function(callee: Callee, this: str) -> str:
    assert callee.name is not None
    return unexpanded(_named(callee, this), callee.name)
