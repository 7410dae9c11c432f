"""What of a walk matters to callers? Effects on the body's own objects are dropped, or passed on to what those hold.

Callees are summarised before their callers, each once. A call that recurses is treated as unseen code, and so is a
body that is too intricate to follow.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce

from bindwright.contracts.summaries import standard
from bindwright.contracts.summaries.asserts import Asserts, leading_asserts
from bindwright.contracts.summaries.effects import (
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
    in_order,
)
from bindwright.contracts.summaries.memory import TooManyEffects
from bindwright.contracts.summaries.reach import Reach
from bindwright.contracts.summaries.walk import Walk
from bindwright.evidence import Body, Evidence, Field, Node
from bindwright.model import Kind

_HANDING_ON = (Does.STORE, Does.ESCAPE, Does.CALL)


class Summaries:
    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        self._summaries: dict[str, Summary | None] = {}  # None for no body, and for one that is under way
        self._asserts: dict[str, Asserts] = {}
        self.reach = Reach(evidence)

    def of(self, key: str) -> Summary | None:
        if key in self._summaries:
            return self._summaries[key]
        # A chain of calls can be deeper than Python's stack.
        waiting: list[tuple[str, Body | None]] = [(key, None)]
        while waiting:
            current, body = waiting.pop()
            if body:
                self._summaries[current] = self._summarise(current, body)
            elif current not in self._summaries:
                self._summaries[current] = None
                body = self._evidence.body(current)
                self.reach.note(current, body)
                if body:
                    waiting.append((current, body))
                    waiting += [(callee.key, None) for callee in body.callees if not standard.describes(callee)]
        return self._summaries[key]

    def leading_asserts(self, key: str) -> list[Node]:
        return self._asserts[key].conditions if self.of(key) and key in self._asserts else []

    def _summarise(self, key: str, body: Body) -> Summary | None:
        if body.is_coroutine:
            return _of_coroutine(body)
        try:
            if self._evidence.asserts_are_active:
                self._asserts[key] = leading_asserts(body, self._asserts)
            summary = _Export(Walk(body, self._summaries.get), body).summary()
        except (RecursionError, TooManyEffects):  # the first is an expression that is nested many hundreds deep
            return None
        for store, line in list(summary.effects.items()):
            is_argument = store.place.root is Root.PARAMETER and not store.place.path
            if store.does is Does.STORE and is_argument and store.other and self._owns_its_pointee(store.other):
                summary.effects.setdefault(Effect(Does.ADOPT, store.place), line)
        return summary

    def _owns_its_pointee(self, pointer: Place) -> bool:
        """Say whether the destructor of some class on the way to a pointer always frees what it points to."""
        for at, step in enumerate(pointer.path):
            destructor = self.of(step.destructor) if isinstance(step, Field) and step.destructor else None
            for delete in destructor.on("self", Does.DELETE) if destructor else ():
                is_for_each_element = Step.ELEMENT in delete.place.path
                is_always = is_for_each_element or (destructor is not None and delete in destructor.certain)
                if is_always and delete.place.is_pointee_of(pointer.path[at:]):
                    return True
        return False


def _of_coroutine(body: Body) -> Summary:
    """It runs after the call has returned, so its result holds `self` and all that it was given by reference."""
    given = [
        argument(at).then(Step.POINTEE) if shape.type.kind is Kind.RECORD else argument(at)
        for at, shape in enumerate(body.parameters)
        if shape.carries_addresses
    ]
    places = frozenset({SELF, *given})
    effects = {Effect(does, place): body.site.line for place in places for does in (Does.ESCAPE, Does.CHANGE)}
    return Summary(body.site, in_order(effects), frozenset(), Value(places), frozenset(), body.site.line)


class _Export:
    def __init__(self, walk: Walk, body: Body) -> None:
        self._exits, self._memory, self._body = walk.exits, walk.memory, body
        self._result = reduce(Value.__or__, walk.exits.results) if walk.exits.results else NO_VALUE
        self._homes: dict[int, set[Place]] = defaultdict(set)  # where each allocation has gone, besides the result
        for effect in self._memory.effects:
            if effect.does in _HANDING_ON and effect.place.is_own:
                self._note_homes(effect)

    def summary(self) -> Summary:
        effects: dict[Effect, int] = {}
        for effect, line in self._memory.effects.items():
            for exported in self._exported(effect):
                effects.setdefault(exported, line)
        result, holds = self._result, NO_VALUE.places
        if own := [place for place in result.places if place.is_own]:
            fresh = (place for place in own if place.root is Root.FRESH)
            holds = frozenset(found for place in fresh for found in self._outside(place))
            places = frozenset(found for place in result.places for found in self._returned(place))
            result = Value(places, result.span, result.inputs)
        elif result.length_of and result.length_of.is_own:
            result = NO_VALUE
        return Summary(self._body.site, in_order(effects), self._exits.certain, result, holds, self._exits.line)

    def _note_homes(self, effect: Effect) -> None:
        reached = self._memory.reachable([effect.place])
        if effect.does is Does.CALL and effect.place.path:  # a method of a member does not take the whole object
            reached.remove(effect.place)
        for place in reached:
            if place.root is Root.FRESH:
                self._homes[place.number].add(effect.other or UNKNOWN)

    def _outside(self, place: Place) -> list[Place]:
        if not place.is_own:
            return [place]
        return [found for found in self._memory.reachable([place]) if not found.is_own]

    def _returned(self, place: Place) -> list[Place]:
        if place.root is not Root.FRESH:
            return self._outside(place)
        return [home.then(Step.POINTEE) for home in self._homes[place.number]] or [_fresh(place)]

    def _exported(self, effect: Effect) -> Iterator[Effect]:
        does, place = effect.does, effect.place
        if does is Does.STORE and effect.other:
            yield from self._stored(place, effect.other)
        elif place.of is not None or (does is Does.SUBSCRIPT and effect.size):
            yield effect
        elif does in _HANDING_ON and place.is_own:
            yield from self._escaped(place)

    def _escaped(self, place: Place) -> Iterator[Effect]:
        return (Effect(Does.ESCAPE, found) for found in self._outside(place) if found.of is not None)

    def _stored(self, place: Place, destination: Place) -> Iterator[Effect]:
        if destination.root is Root.UNKNOWN:
            yield from self._escaped(place)
            return
        if place.root is Root.FRESH:
            if destination.of is not None:
                is_returned = any(found.is_own and found.number == place.number for found in self._result.places)
                is_only_there = self._homes[place.number] == {destination} and not is_returned
                yield Effect(Does.STORE, _fresh(place) if is_only_there else UNKNOWN, destination)
            destination = destination.then(Step.POINTEE)  # which is where all that it holds now is
        for found in self._outside(place):
            if found.of is not None or destination.of is not None:
                yield Effect(Does.STORE, found, destination)


def _fresh(place: Place) -> Place:
    """Return an allocation as callers see it. Nobody can free a pointer into the middle of one."""
    return UNKNOWN if place.path else Place(Root.FRESH, allocation=place.allocation)
