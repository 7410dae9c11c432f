"""How often does a loop run, and which values do its counters take? That is what turns `p[i]` into an extent."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from bindwright.contracts.summaries.effects import Does, Effect, Root, Value
from bindwright.contracts.summaries.memory import Memory
from bindwright.contracts.summaries.numbers import ONE, ZERO, Polynomial, Span, constant, exactly
from bindwright.evidence import Node, Op
from bindwright.model import Kind

_UPDATES = (Op.UPDATE, Op.UPDATE_AFTER)
_CONDITIONAL = (Op.IF, Op.LOOP, Op.SOME, Op.LAMBDA)
_MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "!=": "!="}


def _variable_in(node: Node) -> int | None:
    return node.value if node.op is Op.VARIABLE and isinstance(node.value, int) else None


def _within(node: Node, barriers: tuple[Op, ...]) -> Iterator[Node]:
    if node.op not in barriers:
        yield node
        for part in node.parts:
            yield from _within(part, barriers)


def changed_variables(code: Node) -> Counter[int]:
    """Count the places where each variable is assigned, or has its address taken."""
    changing = (node for node in code.walk() if node.op in (*_UPDATES, Op.ASSIGN, Op.ADDRESS))
    return Counter(number for node in changing if (number := _variable_in(node.parts[0])) is not None)


def _aliased_variables(code: Node, memory: Memory) -> Counter[int]:
    """Count the variables that it may change through a pointer or a reference that was made earlier."""
    used = {number for node in code.walk() if (number := _variable_in(node)) is not None}
    targets = (place for number in used & memory.held.keys() for place in memory.held[number].places)
    return Counter(place.number for place in targets if place.root is Root.LOCAL and not place.path)


def _steady_steps(parts: Iterable[Node], changes: Counter[int]) -> dict[int, int]:
    """Return the variables that change by the same amount in every round; for a pointer, in bytes."""
    steps = {}
    for node in (node for part in parts for node in _within(part, _CONDITIONAL) if node.op in _UPDATES):
        number, amount = _variable_in(node.parts[0]), node.parts[1]
        is_steady = node.value in ("+", "-") and amount.op is Op.NUMBER
        if is_steady and number is not None and changes[number] == 1 and isinstance(amount.value, int):
            sign = 1 if node.value == "+" else -1
            steps[number] = sign * amount.value * (node.shape.stride or 1)
    return steps


class Loop:
    def __init__(self, loop: Node, memory: Memory) -> None:
        self._condition, body, step = loop.parts
        self.changes = changed_variables(loop) + _aliased_variables(loop, memory)
        own = {node.op for node in _within(body, (Op.LOOP, Op.LAMBDA))}
        nested = {node.op for node in _within(body, (Op.LAMBDA,))}
        self.can_leave_early = Op.BREAK in own or not nested.isdisjoint((Op.RETURN, Op.THROW, Op.GOTO))
        in_every_round = (self._condition, step) if Op.CONTINUE in own else loop.parts
        self._steps = _steady_steps(in_every_round, self.changes)

    def enter(self, memory: Memory, evaluate: Callable[[Node], Value]) -> Polynomial | None:
        """Give each counter the span that it has at the top of the loop, and return how often that is passed."""
        spans = memory.path.spans
        starts = {number: span for number in self._steps if (span := spans.get(number))}
        self.forget(memory)
        rounds = self._rounds(starts, memory, evaluate)
        for number, start in starts.items() if rounds else ():
            step = self._steps[number]
            travel = ((rounds or ZERO) - ONE) * constant(step)
            spans[number] = Span(start.low, start.high + travel) if step > 0 else Span(start.low + travel, start.high)
        return rounds

    def forget(self, memory: Memory) -> None:
        memory.path.spans.update(dict.fromkeys(self.changes))

    def _rounds(self, starts: dict[int, Span], memory: Memory, evaluate: Callable[[Node], Value]) -> Polynomial | None:
        counter, operator, limit = self._comparison()
        variable = counter.parts[0] if counter.op in _UPDATES else counter
        number = _variable_in(variable)
        if number is None or number not in starts or (limit and any(n.op in _UPDATES for n in limit.walk())):
            return None
        step, start = self._steps[number], starts[number].exact
        end = evaluate(limit) if limit else Value(span=exactly(ZERO))
        if variable.shape.type.kind is Kind.POINTER and (first := evaluate(variable)).places != end.places:
            note_range(memory, first, end)
            return None
        moves_away = operator.startswith(">" if step > 0 else "<")
        if moves_away or start is None or end.span is None or end.span.exact is None:
            return None
        first_compared = start + constant(step) if counter.op is Op.UPDATE else start
        rounds = (end.span.exact - first_compared).divided(step)
        return rounds and (rounds + ONE if operator in ("<=", ">=") else rounds)

    def _comparison(self) -> tuple[Node, str, Node | None]:
        """Return the condition as counter, operator and limit. `while (n--)` has no limit but zero."""
        condition = self._condition
        if condition.op is not Op.BINARY or condition.value not in _MIRRORED:
            return condition, "!=", None
        left, right = condition.parts
        if _variable_in(right) in self._steps and _variable_in(left) not in self._steps:
            return right, _MIRRORED[condition.value], left
        return left, condition.value, right


def note_range(memory: Memory, first: Value, last: Value) -> None:
    """Record that one parameter is used as the end of another."""
    if len(first.places) == len(last.places) == 1 and first.places != last.places:
        (begin,), (end,) = first.places, last.places
        if isinstance(begin.of, int) and isinstance(end.of, int) and not begin.path and not end.path:
            memory.record(Effect(Does.RANGE, begin, end), is_certain=False)
