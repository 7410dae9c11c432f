"""What of a walk matters to callers? Effects on the body's own objects are dropped, or passed on to what those hold.

Callees are summarised before their callers, each once. A call that recurses is treated as unseen code.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from bindwright.contracts.summaries import standard
from bindwright.contracts.summaries.effects import (
    DELETERS,
    NO_VALUE,
    SELF,
    UNKNOWN,
    Does,
    Effect,
    Place,
    Root,
    Step,
    Summary,
    Value,
    argument,
)
from bindwright.contracts.summaries.walk import Walk
from bindwright.evidence import Body, Evidence, Node, Op
from bindwright.model import Kind


class Summaries:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._summaries: dict[str, Summary | None] = {}  # None for no body, and for one that is under way
        self._asserts: dict[str, tuple[Node, ...]] = {}

    def of(self, key: str) -> Summary | None:
        # A chain of calls can be deeper than Python's stack.
        waiting: list[tuple[str, Body | None]] = [(key, None)]
        while waiting:
            current, body = waiting.pop()
            if body:
                self._summaries[current] = self._summarise(body)
            elif current not in self._summaries:
                self._summaries[current] = None
                if body := self._evidence.body(current):
                    self._asserts[current] = tuple(_leading_asserts(body.statements[body.initialisers :]))
                    waiting += [(current, body), *((callee, None) for callee in _callees(body))]
        return self._summaries[key]

    def leading_asserts(self, key: str) -> tuple[Node, ...]:
        return self._asserts.get(key, ()) if self.of(key) else ()

    def _summarise(self, body: Body) -> Summary | None:
        if body.is_coroutine:
            return _of_coroutine(body)
        try:
            return _Export(Walk(body, self._summaries.get), body).summary()
        except RecursionError:  # an expression that is nested many hundreds deep
            return None


def _callees(body: Body) -> Iterator[str]:
    waiting = list(body.statements)
    while waiting:
        node = waiting.pop()
        if node.callee and not standard.describes(node.callee):
            yield node.callee.key
        if node.op is not Op.ASSERT:
            waiting += node.parts


def _leading_asserts(statements: tuple[Node, ...]) -> Iterator[Node]:
    for statement in statements:
        while statement.op is Op.BLOCK and statement.parts and statement.parts[-1].op in (Op.ASSERT, Op.BLOCK):
            if any(part.op is not Op.CAST for part in statement.parts[:-1]):  # C's `assert` starts with `(void)sizeof`
                break
            statement = Node(statement.parts[-1].op, statement.parts[-1].parts, line=statement.line)
        if statement.op is Op.ASSERT:
            yield statement
        else:
            return


def _of_coroutine(body: Body) -> Summary:
    """It runs after the call has returned, so its result holds `self` and all that it was given by reference."""
    given = [
        argument(at).then(Step.POINTEE) if shape.type.kind is Kind.RECORD else argument(at)
        for at, shape in enumerate(body.parameters)
        if shape.carries_addresses
    ]
    places = frozenset({SELF, *given})
    effects = {Effect(does, place): body.site.line for place in places for does in (Does.ESCAPE, Does.CHANGE)}
    return Summary(body.site, effects, frozenset(), Value(places), frozenset(), body.site.line)


class _Export:
    def __init__(self, walk: Walk, body: Body) -> None:
        self._walk, self._memory, self._body = walk, walk.memory, body
        self._result = reduce(Value.__or__, walk.results) if walk.results else NO_VALUE
        self._homes: dict[int, set[Place]] = defaultdict(set)  # where each allocation has gone, besides the result
        for effect in self._memory.effects:
            if effect.does in (Does.STORE, Does.ESCAPE, Does.CALL) and effect.place.is_own:
                for place in self._memory.reachable([effect.place]):
                    if place.root is Root.FRESH:
                        self._homes[place.number].add(effect.other or UNKNOWN)

    def summary(self) -> Summary:
        effects: dict[Effect, int] = {}
        for effect, line in self._memory.effects.items():
            for exported in self._exported(effect):
                effects.setdefault(exported, line)
        result = frozenset(found for place in self._result.places for found in self._returned(place))
        kept_fresh = (place for place in self._result.places if place.root is Root.FRESH)
        holds = frozenset(place for place in self._memory.reachable(kept_fresh) if not place.is_own)
        value = Value(result, self._result.span, self._result.inputs)
        certain = frozenset(self._walk.exits.certain or ())
        return Summary(self._body.site, effects, certain, value, holds, self._walk.result_line)

    def _fresh(self, place: Place) -> Place:
        return Place(Root.FRESH, DELETERS.index(self._memory.deleters[place.number]))

    def _outside(self, place: Place) -> list[Place]:
        return [found for found in self._memory.reachable([place]) if not found.is_own]

    def _returned(self, place: Place) -> list[Place]:
        if place.root is not Root.FRESH:
            return self._outside(place)
        homes = self._homes[place.number]
        return [home.then(Step.POINTEE) for home in homes] if homes else [self._fresh(place)]

    def _exported(self, effect: Effect) -> Iterator[Effect]:
        does, place, other = effect.does, effect.place, effect.other
        if does is Does.STORE and other:
            yield from self._stored(place, other)
        elif does in (Does.ESCAPE, Does.CALL) and place.is_own:
            yield from (Effect(Does.ESCAPE, found) for found in self._outside(place) if found.of is not None)
        elif (place.of is not None and does is not Does.FIND_NULL) or (does is Does.SUBSCRIPT and effect.size):
            yield effect

    def _stored(self, place: Place, destination: Place) -> Iterator[Effect]:
        if place.root is Root.FRESH and destination.of is not None:
            is_returned = any(
                found.number == place.number and found.root is Root.FRESH for found in self._result.places
            )
            is_only_there = self._homes[place.number] == {destination} and not is_returned
            yield Effect(Does.STORE, self._fresh(place) if is_only_there else UNKNOWN, destination)
        into = destination.then(Step.POINTEE) if place.root is Root.FRESH else destination
        for found in self._outside(place):
            if destination.root is Root.UNKNOWN:
                yield from [Effect(Does.ESCAPE, found)] * (found.of is not None)
            elif found.of is not None or destination.of is not None:
                yield Effect(Does.STORE, found, into)
