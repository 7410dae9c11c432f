"""C++ operators as Python's special methods."""

from collections.abc import Iterator

from msgspec.structs import replace

from bindwright.model import BOOL, STRING, VOID, Function, Kind, Parameter, Type
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.results import plan_result
from bindwright.plan.context import Context
from bindwright.plan.rules import NO_VALUE_RULE
from bindwright.plan.tables import Unbindable
from bindwright.preset.schema import Check, ValueRule

_ARITHMETIC = {
    "+": "add",
    "-": "sub",
    "*": "mul",
    "/": "truediv",
    "%": "mod",
    "&": "and",
    "|": "or",
    "^": "xor",
    "<<": "lshift",
    ">>": "rshift",
}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}
_MIRRORED = {"lt": "gt", "le": "ge", "gt": "lt", "ge": "le", "eq": "eq", "ne": "ne"}
_UNARY = {
    "-": "__neg__",
    "+": "__pos__",
    "~": "__invert__",
    "*": "dereference",
    "->": "dereference",
    "++": "increment",
    "--": "decrement",
    "!": "logical_not",
}


def symbol_of(function: Function) -> str:
    """Return `+` for `operator+`, and nothing for a function that is no operator."""
    rest = function.name.removeprefix("operator")
    return rest.strip() if rest != function.name and rest and not (rest[0].isalnum() or rest[0] == "_") else ""


def operator_calls(context: Context, function: Function, owner: Type | None) -> Iterator[Call]:
    """Yield each way to call an operator. It becomes a method of one of its operands."""
    if function.role == "conversion":
        assert owner is not None
        yield from _conversion(context, function, owner)
        return
    symbol = symbol_of(function)
    operands = ([this_of(owner, function.const)] if owner else []) + list(function.parameters)
    if symbol == "<<" and len(operands) == 2 and operands[0].type.referent.template == "std::basic_ostream":
        yield _stream(context, function, operands[1])
    elif symbol in ("()", "[]", "=") and owner:
        yield from _member_only(context, function, owner, symbol)
    elif len(operands) == 1 and symbol in _UNARY:
        form = "({0}).operator->()" if symbol == "->" else f"({symbol}({{0}}))"
        yield _method(context, function, operands, _UNARY[symbol], form, [])
    elif len(operands) == 2 and symbol in ("++", "--"):
        yield _method(context, function, operands[:1], f"post_{_UNARY[symbol]}", f"(({{0}}){symbol})", [])
    elif len(operands) == 2 and symbol == "<=>":
        for comparison in ("<", "<=", ">", ">=", "==")[: 4 + function.defaulted]:
            yield from _binary(context, replace(function, result=BOOL), operands, comparison)
    elif len(operands) == 2 and (symbol in _COMPARISONS or symbol.removesuffix("=") in _ARITHMETIC):
        yield from _binary(context, function, operands, symbol)
    elif symbol.startswith(("new", "delete", '""')):
        raise Unbindable("Python has no use for it", cause="not needed")
    else:
        raise Unbindable("Python has no such operator", "`name`, to bind it as a method")


def _key(context: Context, operand: Parameter) -> str | None:
    name = operand.type.referent.name
    return context.keys.get(name) if name in context.classes or name in context.enums else None


def _method(
    context: Context, function: Function, operands: list[Parameter], name: str, form: str, flags: list[str]
) -> Call:
    key = _key(context, operands[0])
    if key is None:
        raise Unbindable("none of its operands is a bound class or enum")
    return Call(
        function=function,
        parameters=operands[1:],
        this=operands[0],
        scope=key,
        verb="method",
        name=name,
        invoke=lambda arguments: form.format(*arguments, rest=", ".join(arguments[1:])),
        flags=flags,
    )


def _binary(context: Context, function: Function, operands: list[Parameter], symbol: str) -> Iterator[Call]:
    name = _COMPARISONS.get(symbol) or _ARITHMETIC.get(symbol) or f"i{_ARITHMETIC[symbol[:-1]]}"
    if not _key(context, operands[0]) and (symbol in _COMPARISONS or symbol in _ARITHMETIC):
        name = _MIRRORED.get(name, f"r{name}")
        yield _method(context, function, operands[::-1], f"__{name}__", f"(({{1}}) {symbol} ({{0}}))", ["operator"])
        return
    is_in_place = name[0] == "i"
    is_on_enum = operands[0].type.referent.kind is Kind.ENUM
    form = f"(({{0}}) {symbol} ({{1}}))"
    if is_in_place and not is_on_enum:
        # Whatever C++ returns, Python assigns it to the left operand.
        form = f"[&](auto& self) -> auto& {{{{ self {symbol} ({{1}}); return self; }}}}({{0}})"
    call = _method(context, function, operands, f"__{name}__", form, ["operator"])
    if is_in_place:
        call.result = plan_result(context, VOID if is_on_enum else operands[0].type, NO_VALUE_RULE)
    yield call


def _stream(context: Context, function: Function, operand: Parameter) -> Call:
    form = "[&] {{ std::ostringstream text; text << ({0}); return text.str(); }}()"
    call = _method(context, function, [operand], "__str__", form, [])
    call.result, call.includes = plan_result(context, STRING, NO_VALUE_RULE), ("sstream",)
    return call


def _member_only(context: Context, function: Function, owner: Type, symbol: str) -> Iterator[Call]:
    operands = [this_of(owner, function.const), *function.parameters]
    rule = context.rules.of(function)
    if symbol == "()":
        yield _method(context, function, operands, "__call__", "({0})({rest})", [])
    elif symbol == "=":
        if operands[1].type.name == f"const {owner.name} &" and not context.facts[owner.name].assignable:
            raise Unbindable("assigning its class does not compile", cause="does not compile")
        is_move = operands[1].type.kind is Kind.RVALUE and operands[1].type.target.name == owner.name
        call = _method(context, function, operands, "move_assign" if is_move else "assign", "(({0}) = ({1}))", [])
        moved = {"0": ValueRule(consumed=True)} if is_move else {}
        call.rule = replace(rule, this=ValueRule(invalidates=True), params=rule.params | moved)
        yield call
    else:
        yield from _subscript(context, function, owner, operands)


def has_length(context: Context, owner: Type) -> bool:
    functions = [function for record in context.lineage(owner.name) for function in record.functions]
    return any(
        f.name == "size" and f.const and not f.parameters and f.result.kind is Kind.INT and f.is_public
        for f in functions
    )


def _subscript(context: Context, function: Function, owner: Type, operands: list[Parameter]) -> Iterator[Call]:
    rule = context.rules.of(function)
    members = context.records[owner.name].members
    is_keyed = any(m.name in ("find", "key_type", "contains", "count") for m in members) or any(
        isinstance(m, Function) and m.name == "operator[]" and m.parameters[0].type.referent.kind is not Kind.INT
        for m in members
    )
    if len(operands) == 2 and operands[1].type.kind is Kind.INT and has_length(context, owner) and not is_keyed:
        operands[1] = replace(operands[1], name="index")
        in_range = "static_cast<unsigned long long>(index) < static_cast<unsigned long long>(self.size())"
        rule = replace(
            rule, before=[Check(require=in_range, raises="IndexError", message="index out of range"), *rule.before]
        )
    read = _method(context, function, operands, "__getitem__", "({0})[{1}]", [])
    read.rule, read.prefers_const = rule, True
    yield read
    if function.result.kind is Kind.REFERENCE and not function.result.target.const:
        item = function.result.target
        value = Parameter(
            "value",
            item.with_const(True).reference() if item.kind is Kind.RECORD and context.value(item).copyable else item,
        )
        write = _method(context, function, [*operands, value], "__setitem__", "(({0})[{1}] = ({2}))", [])
        write.result = plan_result(context, VOID, NO_VALUE_RULE)
        write.rule = replace(
            rule, params=rule.params | ({"value": ValueRule(keep=True)} if item.kind is Kind.POINTER else {})
        )
        yield write


def _conversion(context: Context, function: Function, owner: Type) -> Iterator[Call]:
    target, operands = function.result, [this_of(owner, function.const)]
    form = f"({{0}}).operator bwrt::Same<{target.spelling}>()"
    is_safe_bool = (target.kind is Kind.OTHER and "::*" in target.name) or (
        target.kind is Kind.POINTER and target.target.kind in (Kind.FUNCTION, Kind.VOID)
    )
    if target.kind is Kind.BOOL or is_safe_bool:
        call = _method(context, function, operands, "__bool__", "static_cast<bool>({0})", [])
        call.result = plan_result(context, BOOL, NO_VALUE_RULE)
        yield call
        return
    value = context.value(target.referent)
    names = {"int": "__int__", "float": "__float__", "str": "__str__", "str | None": "__str__"}
    name = names.get(value.gives) or f"to_{value.key.rpartition('.')[2]}"
    if not name.isidentifier():
        name = f"to_{value.family}"
    call = _method(context, function, operands, name, form, [])
    if target.referent.is_number:
        # Python has one `int` and one `float`, so the conversion that loses least stands for all.
        call.rank = (-target.referent.size, not target.referent.signed)
    yield call
    if value.family == "class" and not function.explicit:
        call = _method(context, function, operands, "operator", form, [])
        call.verb = "@convert"
        yield call
