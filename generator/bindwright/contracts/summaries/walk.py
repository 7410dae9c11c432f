"""Which paths go through a body? Walks it once from top to bottom, and keeps `Memory` up to date."""

from collections.abc import Callable, Sequence
from functools import reduce

from msgspec import Struct

from bindwright.contracts.summaries.effects import (
    AT_START,
    NO_VALUE,
    Does,
    Effect,
    Root,
    Summary,
    Value,
    argument,
    pointing_at,
    pointing_at_any,
)
from bindwright.contracts.summaries.loops import Loop, changed_variables
from bindwright.contracts.summaries.memory import Path, joined
from bindwright.contracts.summaries.numbers import exactly, parameter
from bindwright.contracts.summaries.values import ValueWalk
from bindwright.evidence import Body, Node, Op
from bindwright.model import Kind, Type


class Exits(Struct):
    """The ways out of a function, or of a lambda."""

    paths: list[Path] = []
    results: list[Value] = []
    line: int = 0  # of the first `return` of an address

    @property
    def certain(self) -> frozenset[Effect]:
        # The last comes first, so that each early exit for a null or a zero is met by what it skipped.
        return frozenset(reduce(joined, reversed(self.paths)).certain or ())


def _given(position: int, type: Type) -> Value:
    """Return what a parameter holds at the start."""
    if type.kind is Kind.INT:
        return Value(span=exactly(parameter(position)), inputs=frozenset({position}))
    if type.is_number or type.kind is Kind.ENUM:
        return Value(inputs=frozenset({position}))
    return pointing_at(argument(position), AT_START)


class Walk(ValueWalk):
    def __init__(self, body: Body, summary_of: Callable[[str], Summary | None]) -> None:
        super().__init__(summary_of)
        self.exits = Exits()
        self._continuing: list[Path] = []  # the paths that skip the rest of this round of a loop
        self._closures: dict[int, Node] = {}  # by the number of the temporary that stands for each
        for at, shape in enumerate(body.parameters):
            given = _given(at, shape.type)
            self.memory.held[at], self.memory.path.spans[at] = given, given.span
        for statement in body.statements:
            self.value(statement)
        self.exits.paths.append(self.memory.end_path())

    def value(self, node: Node) -> Value:
        if node.line:
            self.memory.line = node.line
        return _METHODS[node.op](self, node)

    def branch(self, node: Node, evaluate: Callable[[Node], Value]) -> Value:
        memory, (condition, then, otherwise) = self.memory, node.parts
        tested, if_zero = self.test(condition)
        start, ends, values = memory.path, [], []
        for answer, branch in ((True, then), (False, otherwise)):
            memory.path = start.copy()
            if answer == if_zero:
                memory.find_zero(tested)
            values.append(evaluate(branch))
            ends.append(memory.path)
        memory.path = joined(*ends)
        return values[0] | values[1] if node.value == "?" else NO_VALUE

    def run_closures(self, holder: Value, arguments: Sequence[Value]) -> Value | None:
        """Call the lambdas that an object may be. Return None if this body made none of them."""
        numbers = {place.number for place in self.memory.reachable(holder.places) if place.root is Root.LOCAL}
        results = [self._run(self._closures[number], arguments) for number in sorted(numbers & self._closures.keys())]
        return pointing_at_any(results) if results else None

    def _lambda(self, node: Node) -> Value:
        marker = self.memory.temporary()
        self._closures |= {place.number: node for place in marker.places}
        self._run(node, ())  # whoever is given it may call it
        return pointing_at_any([marker, *map(self.value, node.parts[1:])])

    def _run(self, closure: Node, arguments: Sequence[Value]) -> Value:
        parameters = closure.value if isinstance(closure.value, tuple) else ()
        for number, given in zip(parameters, arguments, strict=False):
            self.memory.held[number] |= given
        outer = self.memory.path.copy(), self.exits, self._closures
        self.exits, self._closures = Exits(), {}  # a closure may reach itself, so none is known while it runs
        self.value(closure.parts[0])
        result = pointing_at_any(self.exits.results)
        self.memory.path, self.exits, self._closures = outer
        self._forget_changes(closure)
        return result

    def _forget_changes(self, node: Node) -> None:
        self.memory.path.spans.update(dict.fromkeys(changed_variables(node)))

    def _assert(self, node: Node) -> Value:
        """It is a precondition, and not a test that the body survives."""
        return NO_VALUE

    def _block(self, node: Node) -> Value:
        value = NO_VALUE
        for part in node.parts:
            value = self.value(part)
        return value

    def _if(self, node: Node) -> Value:
        return self.branch(node, self._truth if node.value in ("&&", "||") else self.value)

    def _loop(self, node: Node) -> Value:
        memory, (condition, body, step) = self.memory, node.parts
        loop = Loop(node, memory)
        pointed_at = {number: memory.held[number].places for number in loop.changes if number in memory.held}
        rounds = loop.enter(memory, self.value)
        self.test(condition)
        before, outer_loops = memory.path.copy(), memory.loops
        always_runs = rounds is not None and not rounds.parameters and rounds.constant_term > 0
        if rounds and not always_runs:
            memory.loops |= {rounds}
        self._round(body, step)
        if rounds and not loop.can_leave_early and before.certain is not None:
            # An extent grows with the rounds, so it holds even if there are none.
            in_every_round = memory.path.certain or ()
            before.certain.update(effect for effect in in_every_round if always_runs or effect.does is Does.REACH)
        if any(memory.held[number].places != places for number, places in pointed_at.items()):
            memory.path = Path(None, {})  # a later round may store what this one only put in a variable
            self._round(body, step)
        memory.path, memory.loops = before, outer_loops
        loop.forget(memory)
        return NO_VALUE

    def _round(self, body: Node, step: Node) -> None:
        outer, self._continuing = self._continuing, []
        self.value(body)
        self.memory.path = reduce(joined, self._continuing, self.memory.path)
        self._continuing = outer
        self.value(step)

    def _some(self, node: Node) -> Value:
        self._forget_changes(node)
        start = self.memory.path
        for part in node.parts:
            self.memory.path = start.copy()
            self.value(part)
        self.memory.path = start
        return NO_VALUE

    def _return(self, node: Node) -> Value:
        for result in map(self.value, node.parts):
            self.exits.results.append(result)
            if result.places and not self.exits.line:
                self.exits.line = self.memory.line
        return self._leave(node)

    def _throw(self, node: Node) -> Value:
        for part in node.parts:
            self.memory.give_away(Value(self.value(part).places), may_change=False)
        return self._leave(node)

    def _leave(self, node: Node) -> Value:
        self.exits.paths.append(self.memory.end_path())
        return NO_VALUE

    _goto = _leave  # what follows the label is not certain, wherever that is

    def _break(self, node: Node) -> Value:
        self.memory.end_path()
        return NO_VALUE

    def _continue(self, node: Node) -> Value:
        self._continuing.append(self.memory.end_path())
        return NO_VALUE


_METHODS: dict[Op, Callable[[Walk, Node], Value]] = {op: getattr(Walk, f"_{op.name.lower()}") for op in Op}
