"""C++ operators as Python's special methods."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from bindwright.model import BOOL, INT128, STRING, Function, Kind, Name, Parameter, Type
from bindwright.plan.calls.call import Call, this_of
from bindwright.plan.calls.results import NO_RESULT, plan_result
from bindwright.plan.data import annotations, hints
from bindwright.plan.data.call_code import Callee, Invocation
from bindwright.plan.data.outcomes import Cause, Outcome, Unbindable, deleted
from bindwright.plan.inventory import Inventory
from bindwright.plan.members.findings import Findings, bind_call
from bindwright.plan.python_names import split_key
from bindwright.preset.schema import ValueRule
from bindwright.vocabulary import CallFlag, Operation, Verb, word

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
COMPARISON_METHODS = frozenset(f"__{name}__" for name in _COMPARISONS.values())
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
_CONVERSIONS = {
    annotations.INT: "__int__",
    annotations.FLOAT: "__float__",
    annotations.STR: "__str__",
    annotations.STR | annotations.NONE: "__str__",
}


def symbol_of(function: Function) -> str:
    """Return `+` for `operator+`, and nothing for a function that is no operator."""
    rest = function.name.removeprefix("operator")
    return rest.strip() if rest != function.name and rest and not (rest[0].isalnum() or rest[0] == "_") else ""


def bind_operator(inventory: Inventory, function: Function, owner: Type | None, **changes: object) -> Findings:
    """It becomes a method of one of its operands. `owner` is the class that it is a member of."""
    if function.deleted:
        raise deleted()
    for call in operator_calls(inventory, function, owner):
        if function.role == "function" and function.scope and not function.friend and not function.is_instance:
            call = replace(call, callee=replace(call.callee, operator=Name(function.qualified)))
        yield from bind_call(inventory, replace(call, **changes))
        yield Outcome(function)


def operator_calls(inventory: Inventory, function: Function, owner: Type | None) -> Iterator[Call]:
    operands = [this_of(owner, function.const), *function.parameters] if owner else list(function.parameters)
    operator, symbol = _Operator(inventory, function, operands), symbol_of(function)
    is_binary = len(operands) == 2
    if function.role == "conversion":
        yield from operator.conversion()
    elif symbol == "<<" and is_binary and operands[0].type.referent.template == "std::basic_ostream":
        yield operator.printing()
    elif symbol == "()" and owner:
        yield operator.method("__call__", Callee(Invocation.CALL))
    elif symbol == "=" and owner:
        yield operator.assignment(owner)
    elif symbol == "[]" and owner:
        yield from operator.subscript(owner)
    elif symbol == "->" and len(operands) == 1:
        arrow = operator.method(_UNARY[symbol], Callee(Invocation.METHOD, Name("operator->")))
        yield replace(arrow, tie_break=(1,))  # `operator*` has the better claim to the name
    elif symbol in _UNARY and len(operands) == 1:
        yield operator.method(_UNARY[symbol], Callee(Invocation.PREFIX, text=symbol))
    elif symbol in ("++", "--") and is_binary:
        yield operator.method(f"post_{_UNARY[symbol]}", Callee(Invocation.POSTFIX, text=symbol), operands[:1])
    elif symbol == "<=>" and is_binary:
        comparing = _Operator(inventory, replace(function, result=BOOL), operands)
        # C++ declares `==` beside a defaulted `<=>`.
        yield from map(comparing.binary, ["<", "<=", ">", ">=", *(["=="] if function.defaulted else [])])
    elif is_binary and (symbol in _COMPARISONS or symbol in _ARITHMETIC):
        yield operator.binary(symbol)
    elif is_binary and symbol.removesuffix("=") in _ARITHMETIC:
        yield operator.in_place(symbol)
    elif symbol.startswith(("new", "delete", '""')):
        raise Unbindable("Python has no use for it", cause=Cause.NOT_NEEDED)
    else:
        raise Unbindable("Python has no such operator", hints.OPERATOR_NAME)


def functions_named(inventory: Inventory, owner: Type, name: str) -> list[Function]:
    """Return a class's own public ones, with the instances of its templates."""
    members = inventory.selection.members.get(owner.name, ())
    return [
        one for one in members if isinstance(one, Function) and one.name == name and one.is_public and not one.deleted
    ]


def size_method(inventory: Inventory, owner: Type) -> Function | None:
    """Return the method that gives `len`: the const one, if there are two."""
    functions = (member for member in inventory.hierarchy.members(owner.name) if isinstance(member, Function))
    found = [
        f for f in functions if f.name == "size" and not f.parameters and f.result.kind is Kind.INT and f.is_public
    ]
    return max(found, key=lambda function: function.const, default=None)


class _Operator:
    def __init__(self, inventory: Inventory, function: Function, operands: list[Parameter]) -> None:
        self._inventory, self._function, self._operands = inventory, function, operands
        self._rule = inventory.rules.of(function)

    def method(self, name: str, callee: Callee, operands: Sequence[Parameter] = ()) -> Call:
        this, *parameters = operands or self._operands
        key = self._key(this)
        if key is None:
            raise Unbindable("none of its operands is a bound class or enum")
        function = self._function
        return Call(
            function=function, this=this, parameters=parameters, scope=key, verb=Verb.METHOD, name=name, callee=callee
        )

    def binary(self, symbol: str) -> Call:
        name = _COMPARISONS.get(symbol) or _ARITHMETIC[symbol]
        if self._key(self._operands[0]):
            call = self.method(f"__{name}__", Callee(Invocation.BINARY, text=symbol))
        else:
            reflected = _MIRRORED.get(name, f"r{name}")
            call = self.method(f"__{reflected}__", Callee(Invocation.REFLECTED, text=symbol), self._operands[::-1])
        return replace(call, flags=CallFlag.OPERATOR)

    def in_place(self, symbol: str) -> Call:
        """Whatever C++ returns, Python assigns it to the left operand. An enum comes back as an output does."""
        left = self._operands[0].type
        is_on_enum = left.referent.kind is Kind.ENUM
        callee = Callee(Invocation.BINARY if is_on_enum else Invocation.IN_PLACE, text=symbol)
        call = self.method(f"__i{_ARITHMETIC[symbol[:-1]]}__", callee)
        result = NO_RESULT if is_on_enum else plan_result(self._inventory, left)
        return replace(call, flags=CallFlag.OPERATOR, result=result)

    def printing(self) -> Call:
        call = self.method("__str__", Callee(Invocation.PRINT), self._operands[1:])
        return replace(call, result=plan_result(self._inventory, STRING), includes=("sstream",))

    def assignment(self, owner: Type) -> Call:
        source = self._operands[1].type
        if source.name == f"const {owner.name} &" and not self._inventory.can(owner).assignable:
            raise Unbindable("assigning its class does not compile", cause=Cause.DOES_NOT_COMPILE)
        is_move = source.kind is Kind.RVALUE and source.target.name == owner.name
        call = self.method("move_assign" if is_move else "assign", Callee(Invocation.BINARY, text="="))
        params = self._rule.params | ({"0": ValueRule(consumed=True)} if is_move else {})
        return replace(call, rule=replace(self._rule, this=ValueRule(invalidates=True), params=params))

    def subscript(self, owner: Type) -> Iterator[Call]:
        rule, operands, item = self._rule, list(self._operands), self._function.result
        if len(operands) == 2 and operands[1].type.kind is Kind.INT and size_method(self._inventory, owner):
            # A rule's checks can know it by this name, whatever the header calls it.
            operands[1] = replace(operands[1], name="index")
        reading = self.method("__getitem__", Callee(Invocation.SUBSCRIPT), operands)
        yield replace(reading, rule=rule, prefers_const=self._const_subscript_gives_a_value(owner))
        if item.kind is not Kind.REFERENCE or item.target.const:
            return
        item = item.target
        is_copied = item.kind is Kind.RECORD and self._inventory.value(item).copyable
        value = Parameter("value", item.with_const(True).reference() if is_copied else item)
        if item.kind is Kind.POINTER:
            rule = replace(rule, params=rule.params | {"value": ValueRule(keep=True)})
        call = self.method("__setitem__", Callee(Invocation.ASSIGN_ITEM), [*operands, value])
        yield replace(call, result=NO_RESULT, rule=rule)

    def _const_subscript_gives_a_value(self, owner: Type) -> bool:
        """Nothing could be changed through that, so there is no reason to use an overload that may insert."""
        keys = [parameter.type for parameter in self._function.parameters]
        return any(
            one.const
            and [parameter.type for parameter in one.parameters] == keys
            and (one.result.is_number or one.result.name == STRING.name)
            for one in functions_named(self._inventory, owner, "operator[]")
        )

    def conversion(self) -> Iterator[Call]:
        target = self._function.result
        is_safe_bool = target.kind is Kind.MEMBER_POINTER or (
            target.kind is Kind.POINTER and target.target.kind in (Kind.FUNCTION, Kind.VOID)
        )
        if target.kind is Kind.BOOL or is_safe_bool:
            yield replace(self.method("__bool__", Callee(Invocation.TRUTH)), result=plan_result(self._inventory, BOOL))
            return
        value = self._inventory.value(target.referent)
        name = _CONVERSIONS.get(value.gives) or f"to_{split_key(value.key)[1]}"
        # A cast also reaches an `operator auto`.
        callee = Callee(Invocation.NUMBER if target.is_number else Invocation.CONVERSION, type=target)
        call = self.method(name if name.isidentifier() else f"to_{word(value.kind)}", callee)
        if target.kind is Kind.INT and len(integers := self._integer_conversions()) > 1:
            # Each may throw for a value that is of another's type.
            call = replace(
                call,
                callee=Callee(Invocation.FIRST_NUMBER, types=integers),
                result=plan_result(self._inventory, INT128),
            )
        if name == "__str__":
            call = replace(call, tie_break=(1,))  # after `operator<<`, which can show a value that is no text too
        # Python has one `int` and one `float`, so the conversion that loses least stands for all.
        number = target.referent
        yield replace(call, tie_break=(-number.size, not number.signed)) if number.is_number else call
        if value.is_object and not self._function.explicit:
            yield replace(call, verb=Operation.CONVERT, name="operator")

    def _integer_conversions(self) -> tuple[Type, ...]:
        """Return their types, with the one that loses least first."""
        functions = (
            one for one in self._inventory.selection.members.get(self._function.scope, ()) if isinstance(one, Function)
        )
        usable = (one for one in functions if one.role == "conversion" and one.is_public and not one.deleted)
        found = {
            one.result
            for one in usable
            if one.result.kind is Kind.INT and one.const == self._function.const and self._inventory.links(one.symbol)
        }
        return tuple(sorted(found, key=lambda type: (-type.size, not type.signed, type.name)))

    def _key(self, operand: Parameter) -> str | None:
        name, selection = operand.type.referent.name, self._inventory.selection
        return self._inventory.names.own_key(name) if name in selection.classes or name in selection.enums else None
