"""What does an expression point to, or come to? The half of a walk that knows nothing of branches and loops."""

from collections.abc import Callable, Sequence

from bindwright.contracts.summaries import calls, standard
from bindwright.contracts.summaries.effects import (
    AT_START,
    GLOBAL,
    NO_VALUE,
    SELF,
    UNKNOWN,
    Allocation,
    Does,
    Place,
    Root,
    Step,
    Summary,
    Value,
    pointing_at,
)
from bindwright.contracts.summaries.loops import note_range
from bindwright.contracts.summaries.memory import Memory, can_hold_address, is_narrow
from bindwright.contracts.summaries.numbers import calculate, constant, exactly
from bindwright.evidence import Node, Op
from bindwright.model import Kind

_OBJECTS = (Op.VARIABLE, Op.GLOBAL, Op.MEMBER, Op.DEREFERENCE)
_POINTERS = (Kind.POINTER, Kind.ARRAY)
_THIS, _NULL, _A_GLOBAL = pointing_at(SELF), Value(span=AT_START), pointing_at(GLOBAL, AT_START)

# What `x == 0` and its like come to when `x` is null or zero. A negative count is as good as zero.
_ANSWER_FOR_ZERO = {"==": True, "<=": True, "<": True, "!=": False, ">": False}


def _is_zero(node: Node) -> bool:
    if node.op is Op.CAST:
        return _is_zero(node.parts[0])
    return node.op is Op.NULL or (node.op is Op.NUMBER and not node.value)


def _is_function(node: Node) -> bool:
    type = node.shape.type
    return (type.target if type.kind is Kind.POINTER else type).kind is Kind.FUNCTION


class ValueWalk:
    """Has a method for each `Op` of an expression, which is named after it. `Walk` adds those of statements."""

    def __init__(self, summary_of: Callable[[str], Summary | None]) -> None:
        self.memory = Memory()
        self._summary_of = summary_of

    def value(self, node: Node) -> Value:
        raise NotImplementedError

    def branch(self, node: Node, evaluate: Callable[[Node], Value]) -> Value:
        raise NotImplementedError

    def run_closures(self, holder: Value, arguments: Sequence[Value]) -> Value | None:
        raise NotImplementedError

    def address(self, node: Node) -> Value:
        """Return where an expression's object is. One that has no place of its own gets a temporary."""
        op = node.op
        if op is Op.MEMBER and node.field:
            owner = self.value(node.parts[0])
            self.memory.touch_object(owner, node.parts[0].shape.stride)
            return owner.then(node.field)
        if op is Op.VARIABLE and isinstance(node.value, int):
            return pointing_at(Place(Root.LOCAL, node.value), AT_START)
        if op is Op.DEREFERENCE:
            return self.value(node.parts[0])
        if op is Op.GLOBAL:
            return _A_GLOBAL
        if op is Op.IF and node.value == "?":
            return self.branch(node, self.address)
        if op is Op.CAST and node.parts[0].op in _OBJECTS and node.shape.type.name == node.parts[0].shape.type.name:
            return self.address(node.parts[0])
        return self.memory.temporary(self.value(node))

    def test(self, condition: Node) -> tuple[Value, bool]:
        """Evaluate a condition. If it asks whether something is null or zero, return that, and the answer if so."""
        if condition.op is Op.UNARY and condition.value == "!":
            tested, if_zero = self.test(condition.parts[0])
            return tested, not if_zero
        if condition.op is Op.BINARY and condition.value in _ANSWER_FOR_ZERO and _is_zero(condition.parts[1]):
            tested, if_zero = self.test(condition.parts[0])
            return tested, if_zero != _ANSWER_FOR_ZERO[condition.value]
        value = self.value(condition)
        self.memory.affect(Does.TEST, value, is_certain=False)
        self.memory.use_number(Does.COMPARE, value)
        return value, False

    def _nothing(self, node: Node) -> Value:
        return NO_VALUE

    def _null(self, node: Node) -> Value:
        return _NULL

    def _this(self, node: Node) -> Value:
        return _THIS

    def _address(self, node: Node) -> Value:
        return self.address(node.parts[0])

    def _load(self, node: Node) -> Value:
        return self.memory.load(self.address(node), node.shape)

    _global = _member = _dereference = _load

    def _variable(self, node: Node) -> Value:
        if node.shape.type.kind is Kind.ARRAY or not isinstance(node.value, int):
            return self._load(node)
        held = self.memory.held[node.value]
        return Value(held.places, self.memory.path.spans.get(node.value), held.inputs)

    def _number(self, node: Node) -> Value:
        return Value(span=exactly(constant(node.value))) if isinstance(node.value, int) else NO_VALUE

    def _unknown(self, node: Node) -> Value:
        for at, part in enumerate(node.parts):
            type = part.shape.type
            value = self.address(part) if type.kind is Kind.RECORD else self.value(part)
            is_only_called = at == 0 and _is_function(part)
            if not is_only_called:
                given = type.target if type.kind is Kind.POINTER else type
                self.memory.give_away(value, may_change=not given.const)
        return pointing_at(UNKNOWN) if can_hold_address(node.shape) else NO_VALUE

    def _assign(self, node: Node) -> Value:
        target, source = node.parts
        value, address = self.value(source), self.address(target)
        self.memory.store(address, value, node.shape)
        if source.op is Op.CAST and node.shape.type.kind is Kind.INT and source.parts[0].op is Op.VARIABLE:
            self.memory.put(address, Value(self.value(source.parts[0]).places))  # an address, stored as a number
        return value

    def _update(self, node: Node) -> Value:
        target, operand = node.parts
        amount, address = self.value(operand), self.address(target)
        before = self.memory.load(address, target.shape)
        after = self._calculate(node.value, target, before, operand, amount)
        self.memory.store(address, after, target.shape)
        return before if node.op is Op.UPDATE_AFTER else after

    _update_after = _update

    def _unary(self, node: Node) -> Value:
        if node.value == "!":
            return self._truth(node.parts[0])
        operand = self.value(node.parts[0])
        return Value(operand.places, calculate(node.value, AT_START, operand.span), operand.inputs)

    def _truth(self, tested: Node) -> Value:
        return Value(inputs=self.test(tested)[0].inputs)

    def _binary(self, node: Node) -> Value:
        left, right = node.parts
        if node.value == "[]":
            return self._subscript(left, right)
        if node.value in ("==", "!=") and (_is_zero(left) or _is_zero(right)):
            return self._truth(left if _is_zero(right) else right)
        if node.value == "+" and right.shape.type.kind in _POINTERS:
            left, right = right, left
        return self._calculate(node.value, left, self.value(left), right, self.value(right))

    def _subscript(self, array: Node, index: Node) -> Value:
        start, offset, type = self.value(array), self.value(index), array.shape.type
        # An array of one at the end of a struct is C's way to write one of any length.
        if type.kind is Kind.ARRAY and type.size > 1:
            self.memory.subscript(start, offset, size=type.size)
        return self._calculate("+", array, start, index, offset)

    def _calculate(self, operator: object, left: Node, first: Value, right: Node, second: Value) -> Value:
        if operator in ("%", "&"):  # which bounds a number as surely as a test does
            self.memory.use_number(Does.COMPARE, first)
        if left.shape.type.kind not in _POINTERS or operator not in ("+", "-"):
            return Value(span=calculate(operator, first.span, second.span), inputs=first.inputs | second.inputs)
        if right.shape.type.kind in _POINTERS:
            note_range(self.memory, second, first)
            return NO_VALUE
        self.memory.use_number(Does.OFFSET, second)
        distance = calculate("*", second.span, exactly(constant(left.shape.stride or 1)))
        # A pointer into the middle of an allocation is not one that can be freed.
        places = frozenset(place.then(Step.ELEMENT) if place.root is Root.FRESH else place for place in first.places)
        return Value(places, calculate(operator, first.span, distance))

    def _cast(self, node: Node) -> Value:
        operand, type = node.parts[0], node.shape.type
        value = self.test(operand)[0] if type.kind is Kind.BOOL else self.value(operand)
        if type.kind is Kind.INT and value.places:  # an address that becomes a number cannot be followed
            self.memory.give_away(value, may_change=False)
            return NO_VALUE
        if type.kind is Kind.POINTER and operand.shape.type.is_number and not _is_zero(operand):
            return pointing_at(UNKNOWN)
        is_unchanged = type.kind is Kind.POINTER or (type.kind is Kind.INT and not is_narrow(type))
        return value if is_unchanged else Value(value.places, None, value.inputs)

    def _aggregate(self, node: Node) -> Value:
        return Value(frozenset(place for part in node.parts for place in self.value(part).places))

    def _call(self, node: Node, made_at: Value | None = None) -> Value:
        callee = node.callee
        if callee is None:
            return self._unknown(node)
        line = self.memory.line
        arguments = [self.value(part) for part in node.parts]
        self.memory.line = line
        is_making = callee.is_constructor and node.parts[0].op is Op.NOTHING
        if is_making:
            arguments[0] = made_at or self.memory.temporary()
        call = calls.Call(self.memory, node, callee, arguments, self.run_closures)
        if standard.describes(callee):
            result = standard.apply(call)
        elif callee.owner and "(lambda" in callee.owner.type.name:
            result = self.run_closures(call.this, call.arguments) or calls.apply_unseen(call)
        else:
            result = calls.apply(call, self._summary_of(callee.key))
        return self.memory.pointees(call.this) if is_making else result

    def _new(self, node: Node) -> Value:
        initialiser, *sizes = node.parts
        for size in sizes:
            self.value(size)
        type = node.shape.type
        made = self.memory.allocate(Allocation(str(node.value), type.target.name if type.parts else ""))
        is_constructed = initialiser.op is Op.CALL and initialiser.callee and initialiser.callee.is_constructor
        self.memory.put(made, self._call(initialiser, made) if is_constructed else self.value(initialiser))
        return made

    def _delete(self, node: Node) -> Value:
        for part in node.parts:
            self.memory.affect(Does.DELETE, self.value(part))
        return NO_VALUE

    def _element(self, node: Node) -> Value:
        return standard.inside(self.memory, self.value(node.parts[0]), node.shape)
