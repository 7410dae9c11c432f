"""What does each kind of node do? Walks one body from top to bottom, and keeps `Memory` up to date."""

from collections.abc import Callable, Sequence

from bindwright.contracts.summaries import calls, standard
from bindwright.contracts.summaries.effects import (
    GLOBAL,
    NO_VALUE,
    SELF,
    UNKNOWN,
    Does,
    Place,
    Root,
    Summary,
    Value,
    argument,
    pointing_at,
)
from bindwright.contracts.summaries.loops import Loop, changed_variables, note_range
from bindwright.contracts.summaries.memory import Memory, Path, can_hold_address, joined
from bindwright.contracts.summaries.numbers import ZERO, calculate, constant, exactly, parameter
from bindwright.evidence import Body, Node, Op
from bindwright.model import Kind

_OBJECTS = (Op.VARIABLE, Op.GLOBAL, Op.MEMBER, Op.DEREFERENCE)
_POINTERS = (Kind.POINTER, Kind.ARRAY)
_AT_START = exactly(ZERO)
_THIS = pointing_at(SELF)


def _is_null(node: Node) -> bool:
    return (
        node.op is Op.NULL
        or (node.op is Op.NUMBER and not node.value)
        or (node.op is Op.CAST and _is_null(node.parts[0]))
    )


class Walk:
    def __init__(self, body: Body, summary_of: Callable[[str], Summary | None]) -> None:
        self.memory = Memory()
        self.exits = Path(None, {})  # what is certain of all the paths that have left
        self.results: list[Value] = []
        self.result_line = 0
        self._summary_of = summary_of
        self._closures: dict[int, Node] = {}  # by the number of the temporary that stands for each
        for at, shape in enumerate(body.parameters):
            is_number = shape.type.is_number or shape.type.kind is Kind.ENUM
            span = exactly(parameter(at)) if shape.type.kind is Kind.INT else None
            given = Value(span=span, inputs=frozenset({at})) if is_number else pointing_at(argument(at), _AT_START)
            self.memory.held[at], self.memory.path.spans[at] = given, given.span
        for statement in body.statements:
            self.value(statement)
        self._leave()

    def value(self, node: Node) -> Value:
        if node.line:
            self.memory.line = node.line
        return _EVALUATORS[node.op](self, node)

    def address(self, node: Node) -> Value:
        """Return where an expression's object is. One that has no place of its own gets a temporary."""
        if node.op is Op.VARIABLE and isinstance(node.value, int):
            return pointing_at(Place(Root.LOCAL, node.value))
        if node.op is Op.GLOBAL:
            return pointing_at(GLOBAL)
        if node.op is Op.DEREFERENCE:
            return self.value(node.parts[0])
        if node.op is Op.MEMBER and node.field:
            owner = self.value(node.parts[0])
            self.memory.touch(owner, node.parts[0].shape.stride)
            return owner.then(node.field)
        if node.op is Op.IF and node.value == "?":
            return self._if(node, self.address)
        if (
            node.op is Op.CAST
            and node.parts[0].op in _OBJECTS
            and node.shape.type.name == node.parts[0].shape.type.name
        ):
            return self.address(node.parts[0])
        return self.memory.temporary(self.value(node))

    def _subscript(self, node: Node) -> Value:
        array, index = map(self.value, node.parts)
        # An array of one at the end of a struct is C's way to write one of any length.
        if node.parts[0].shape.type.kind is Kind.ARRAY and node.parts[0].shape.type.size > 1:
            self.memory.subscript(array, index, size=node.parts[0].shape.type.size)
        return self._calculate("+", node.parts[0], array, node.parts[1], index)

    def _load(self, node: Node) -> Value:
        return self.memory.load(self.address(node), node.shape)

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
            is_only_called = not at and Kind.FUNCTION in (type.kind, *(target.kind for target in type.parts[:1]))
            value = self.address(part) if type.kind is Kind.RECORD else self.value(part)
            if not is_only_called:
                self.memory.give_away(value, may_change=not (type.target if type.kind is Kind.POINTER else type).const)
        return pointing_at(UNKNOWN) if can_hold_address(node.shape) else NO_VALUE

    def _assign(self, node: Node) -> Value:
        value = self.value(node.parts[1])
        self.memory.store(self.address(node.parts[0]), value, node.shape)
        return value

    def _update(self, node: Node) -> Value:
        target, operand = node.parts
        amount, address = self.value(operand), self.address(target)
        before = self.memory.load(address, target.shape)
        after = self._calculate(node.value, target, before, operand, amount)
        self.memory.store(address, after, target.shape)
        return before if node.op is Op.UPDATE_AFTER else after

    def _unary(self, node: Node) -> Value:
        if node.value == "!":
            return Value(inputs=self._test(node.parts[0])[0].inputs)
        operand = self.value(node.parts[0])
        return Value(operand.places, calculate(node.value, _AT_START, operand.span), operand.inputs)

    def _binary(self, node: Node) -> Value:
        left, right = node.parts
        if node.value == "[]":
            return self._subscript(node)
        if node.value in ("==", "!=") and (_is_null(left) or _is_null(right)):
            return Value(inputs=self._test(left if _is_null(right) else right)[0].inputs)
        if node.value == "+" and right.shape.type.kind in _POINTERS:
            left, right = right, left
        return self._calculate(node.value, left, self.value(left), right, self.value(right))

    def _calculate(self, operator: object, left: Node, first: Value, right: Node, second: Value) -> Value:
        if left.shape.type.kind not in _POINTERS or operator not in ("+", "-"):
            return Value(span=calculate(operator, first.span, second.span), inputs=first.inputs | second.inputs)
        if right.shape.type.kind in _POINTERS:
            note_range(self.memory, second, first)
            return NO_VALUE
        self.memory.use_number(Does.OFFSET, second)
        distance = calculate("*", second.span, exactly(constant(left.shape.stride or 1)))
        return Value(first.places, calculate(operator, first.span, distance))

    def _cast(self, node: Node) -> Value:
        operand, kind = node.parts[0], node.shape.type.kind
        value = self._test(operand)[0] if kind is Kind.BOOL else self.value(operand)
        if kind is Kind.INT and value.places:  # an address that becomes a number cannot be followed
            self.memory.give_away(value, may_change=False)
            return NO_VALUE
        is_made_up = kind is Kind.POINTER and operand.shape.type.is_number and not _is_null(operand)
        if is_made_up:
            return pointing_at(UNKNOWN)
        return value if kind in (Kind.POINTER, Kind.INT) else Value(value.places, None, value.inputs)

    def _aggregate(self, node: Node) -> Value:
        return Value(frozenset(place for part in node.parts for place in self.value(part).places))

    def _call(self, node: Node, made_at: Value | None = None) -> Value:
        callee = node.callee
        if callee is None:
            return self._unknown(node)
        line, arguments = self.memory.line, [self.value(part) for part in node.parts]
        self.memory.line = line
        is_making = callee.is_constructor and node.parts[0].op is Op.NOTHING
        if is_making:
            arguments[0] = made_at or self.memory.temporary()
        call = calls.Call(self.memory, node, callee, arguments, self._run_closures)
        if standard.describes(callee):
            result = standard.apply(call)
        elif callee.owner and "(lambda" in callee.owner.type.name:
            result = self._run_closures(arguments[0], arguments[1:]) or calls.apply_unseen(call)
        else:
            result = calls.apply(call, self._summary_of(callee.key))
        return self.memory.pointees(arguments[0]) if is_making else result

    def _new(self, node: Node) -> Value:
        initialiser, *sizes = node.parts
        for size in sizes:
            self.value(size)
        made = self.memory.allocate(str(node.value))
        is_constructed = initialiser.callee and initialiser.callee.is_constructor and initialiser.op is Op.CALL
        self.memory.put(made, self._call(initialiser, made) if is_constructed else self.value(initialiser))
        return made

    def _delete(self, node: Node) -> Value:
        for part in node.parts:
            self.memory.affect(Does.DELETE, self.value(part))
        return NO_VALUE

    def _lambda(self, node: Node) -> Value:
        marker = self.memory.temporary()
        self._closures |= {place.number: node for place in marker.places}
        self._run(node, ())  # whoever is given it may call it
        return Value(marker.places.union(*(self.value(part).places for part in node.parts[1:])))

    def _run_closures(self, holder: Value, arguments: Sequence[Value]) -> Value | None:
        """Call the lambdas that an object may be. Return None if this body made none of them."""
        numbers = {place.number for place in self.memory.reachable(holder.places) if place.root is Root.LOCAL}
        results = [self._run(self._closures[number], arguments) for number in sorted(numbers & self._closures.keys())]
        return Value(frozenset().union(*(result.places for result in results))) if results else None

    def _run(self, closure: Node, arguments: Sequence[Value]) -> Value:
        for number, given in zip(closure.value if isinstance(closure.value, tuple) else (), arguments, strict=False):
            self.memory.held[number] |= given
        outer = self.memory.path.copy(), self.exits, self.results, self.result_line, self._closures
        # A closure may reach itself, so none is known while it runs.
        self.exits, self.results, self._closures = Path(None, {}), [], {}
        self.value(closure.parts[0])
        result = Value(frozenset().union(*(value.places for value in self.results)))
        self.memory.path, self.exits, self.results, self.result_line, self._closures = outer
        self._forget_changes(closure)
        return result

    def _forget_changes(self, node: Node) -> None:
        self.memory.path.spans.update(dict.fromkeys(changed_variables(node)))

    def _block(self, node: Node) -> Value:
        value = NO_VALUE
        for part in node.parts:
            value = self.value(part)
        return value

    def _test(self, condition: Node) -> tuple[Value, bool]:
        """Evaluate a condition. If it asks whether a pointer is null, return that, and the answer for a null one."""
        if condition.op is Op.UNARY and condition.value == "!":
            pointer, if_null = self._test(condition.parts[0])
            return pointer, not if_null
        if condition.op is Op.BINARY and condition.value in ("==", "!=") and _is_null(condition.parts[1]):
            pointer, if_null = self._test(condition.parts[0])
            return pointer, if_null != (condition.value == "==")
        value = self.value(condition)
        self.memory.affect(Does.TEST, value, is_certain=False)
        self.memory.use_number(Does.COMPARE, value)
        return value, False

    def _if(self, node: Node, evaluate: Callable[[Node], Value] | None = None) -> Value:
        memory, (condition, *branches) = self.memory, node.parts
        tested, if_null = self._test(condition)
        start, ends, values = memory.path, [], []
        for is_true, branch in zip((True, False), branches, strict=True):
            memory.path = start.copy()
            if is_true == if_null:
                memory.affect(Does.FIND_NULL, tested)
            values.append(self._test(branch)[0] if node.value in ("&&", "||") else (evaluate or self.value)(branch))
            ends.append(memory.path)
        memory.path = joined(*ends)
        return values[0] | values[1] if node.value == "?" else NO_VALUE

    def _loop(self, node: Node) -> Value:
        memory, loop, (condition, body, step) = self.memory, Loop(node), node.parts
        rounds = loop.enter(memory, self.value)
        self._test(condition)
        before, outer_loops = memory.path.copy(), memory.loops
        always_runs = rounds is not None and not rounds.parameters and rounds.constant_term > 0
        if rounds and not always_runs:
            memory.loops |= {rounds}
        self.value(body)
        self.value(step)
        if rounds and not loop.can_leave_early and before.certain is not None:
            before.certain.update(e for e in memory.path.certain or () if always_runs or e.does is Does.REACH)
        memory.path, memory.loops = before, outer_loops
        loop.forget(memory)
        return NO_VALUE

    def _element(self, node: Node) -> Value:
        return standard.inside(self.memory, self.value(node.parts[0]), node.shape)

    def _some(self, node: Node) -> Value:
        self._forget_changes(node)
        start = self.memory.path
        for part in node.parts:
            self.memory.path = start.copy()
            self.value(part)
        self.memory.path = start
        return NO_VALUE

    def _return(self, node: Node) -> Value:
        self.results += map(self.value, node.parts)
        if self.results and self.results[-1].places:
            self.result_line = self.result_line or self.memory.line
        return self._leave()

    def _throw(self, node: Node) -> Value:
        for part in node.parts:
            self.memory.give_away(Value(self.value(part).places), may_change=False)
        return self._leave()

    def _leave(self, node: Node | None = None) -> Value:
        self.exits = joined(self.exits, self.memory.path.copy())
        return self._end_path()

    def _end_path(self, node: Node | None = None) -> Value:
        self.memory.path = Path(None, {})
        return NO_VALUE


_EVALUATORS: dict[Op, Callable[[Walk, Node], Value]] = {
    **dict.fromkeys((Op.NOTHING, Op.NULL, Op.ASSERT), lambda walk, node: NO_VALUE),
    **dict.fromkeys((Op.GLOBAL, Op.MEMBER, Op.DEREFERENCE), Walk._load),
    **dict.fromkeys((Op.UPDATE, Op.UPDATE_AFTER), Walk._update),
    Op.THIS: lambda walk, node: _THIS,
    Op.ADDRESS: lambda walk, node: walk.address(node.parts[0]),
    Op.VARIABLE: Walk._variable,
    Op.NUMBER: Walk._number,
    Op.UNKNOWN: Walk._unknown,
    Op.ASSIGN: Walk._assign,
    Op.UNARY: Walk._unary,
    Op.BINARY: Walk._binary,
    Op.CAST: Walk._cast,
    Op.AGGREGATE: Walk._aggregate,
    Op.CALL: Walk._call,
    Op.NEW: Walk._new,
    Op.DELETE: Walk._delete,
    Op.LAMBDA: Walk._lambda,
    Op.BLOCK: Walk._block,
    Op.IF: Walk._if,
    Op.LOOP: Walk._loop,
    Op.ELEMENT: Walk._element,
    Op.SOME: Walk._some,
    Op.RETURN: Walk._return,
    Op.THROW: Walk._throw,
    Op.GOTO: Walk._leave,  # what follows the label is not certain, wherever that is
    Op.BREAK: Walk._end_path,
}
