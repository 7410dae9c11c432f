"""What do we know partway through a body? What points where, what the numbers are, and which effects are certain.

Pointers only ever gain places, whatever the path, because keeping needs only "on some path". Numbers and certain
effects belong to the path being walked, because a check needs "on every path".
"""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import Struct

from bindwright.contracts.summaries.effects import (
    AT_START,
    NO_VALUE,
    UNKNOWN,
    Allocation,
    Does,
    Effect,
    Place,
    Root,
    Step,
    Value,
    argument,
    pointing_at,
)
from bindwright.contracts.summaries.numbers import Polynomial, Span, constant
from bindwright.evidence import Field, Shape
from bindwright.model import Kind, Type

_ONLY_OF_PARAMETERS = (Does.READ, Does.REACH, Does.SCAN, Does.RANGE, Does.DEREFERENCE, Does.TEST)
# Code that relinks a tree stores each of many places in each of the others, and every caller multiplies those again.
_MOST_EFFECTS = 10_000


class TooManyEffects(Exception):
    """Following this body any further would take without end."""


class Path(Struct):
    certain: set[Effect] | None  # None once the path has ended
    spans: dict[int, Span | None]  # by variable

    def copy(self) -> "Path":
        return Path(None if self.certain is None else set(self.certain), dict(self.spans))


def joined(first: Path, second: Path) -> Path:
    """Return what is known where two paths meet."""
    if first.certain is None or second.certain is None:
        return second if first.certain is None else first
    certain = first.certain & second.certain
    for one, other in ((first.certain, second.certain), (second.certain, first.certain)):
        for zero in (effect.place for effect in other if effect.does is Does.FIND_ZERO):
            certain.update(effect for effect in one if _is_needless(effect, zero))
    return Path(certain, {number: span for number, span in first.spans.items() if second.spans.get(number) == span})


def _is_needless(effect: Effect, zero: Place) -> bool:
    """Say whether skipping an effect is as good as having it, when this pointer is null or this number is zero."""
    if effect.place == zero:
        return effect.does in (Does.DELETE, Does.ADOPT, Does.REACH)
    if effect.does is not Does.REACH or effect.extent is None or zero.root is not Root.PARAMETER:
        return False
    return all(zero.number in factors for factors, _ in effect.extent.terms)


def is_narrow(type: Type) -> bool:
    """Say whether an index or a count that is put in this type may well wrap around."""
    return type.is_number and type.size < 4


def can_hold_address(shape: Shape) -> bool:
    """A class of the library's own may hide a smart pointer or a handle, so it is given the benefit of the doubt."""
    return shape.carries_addresses or (shape.type.kind is Kind.RECORD and _holds_own_class(shape.type))


def _holds_own_class(type: Type) -> bool:
    return any(map(_holds_own_class, type.parts)) if type.is_standard else type.kind is Kind.RECORD


class Memory:
    def __init__(self) -> None:
        self.line = 0
        self.path = Path(set(), {})
        self.effects: dict[Effect, int] = {}
        self.loops: frozenset[Polynomial] = frozenset()  # how often each loop that we are in runs
        self.held: dict[int, Value] = defaultdict(Value)  # by the number of a LOCAL or FRESH place
        self._stored: dict[Place, frozenset[Place]] = {}  # what the body has put in places that are not its own
        self._made = 0

    def temporary(self, value: Value = NO_VALUE) -> Value:
        """Return the address of a new object. Its number is negative, to differ from every variable's."""
        self._made -= 1
        self.held[self._made], self.path.spans[self._made] = value, value.span
        return pointing_at(Place(Root.LOCAL, self._made), AT_START)

    def allocate(self, allocation: Allocation, holding: Iterable[Place] = ()) -> Value:
        self._made -= 1
        self.held[self._made] = Value(frozenset(holding))
        return pointing_at(Place(Root.FRESH, self._made, (), allocation))

    def end_path(self) -> Path:
        ended, self.path = self.path, Path(None, {})
        return ended

    def find_zero(self, tested: Value) -> None:
        """Record that on this path a pointer is null, or a number is not positive."""
        number = None if tested.places or not tested.span else tested.span.exact
        is_parameter = number is not None and number.parameter is not None
        places = [argument(at) for at in tested.inputs] if is_parameter else tested.places
        if len(places) == 1 and self.path.certain is not None:
            self.path.certain.update(Effect(Does.FIND_ZERO, place) for place in places)

    def record(self, effect: Effect, *, is_certain: bool = True) -> None:
        self.effects.setdefault(effect, self.line)
        if len(self.effects) > _MOST_EFFECTS:
            raise TooManyEffects
        if is_certain and self.path.certain is not None:
            self.path.certain.add(effect)

    def affect(self, does: Does, target: Value, *, is_certain: bool = True) -> None:
        """Record an effect on whichever place a pointer has, which is certain only if it has just one."""
        for place in target.places:
            if place.root is Root.PARAMETER or does not in _ONLY_OF_PARAMETERS:
                self.record(Effect(does, place), is_certain=is_certain and len(target.places) == 1)

    def use_number(self, does: Does, number: Value) -> None:
        for position in number.inputs:
            self.record(Effect(does, argument(position)), is_certain=False)

    def reach(self, address: Value, size: Polynomial | None, *, is_certain: bool = True) -> None:
        """Record that `size` bytes are touched at an address."""
        for place in address.places:
            if place.root is Root.PARAMETER and not place.path:
                extent = address.span.high + size if address.span and size else None
                effect = Effect(Does.REACH, place, None, extent, self.loops)
                self.record(effect, is_certain=is_certain and len(address.places) == 1)

    def subscript(self, sequence: Value, index: Value, *, size: int = 0) -> None:
        self.use_number(Does.OFFSET, index)
        if len(sequence.places) == 1 and index.span and index.span.exact and index.span.exact.parameter is not None:
            (place,) = sequence.places
            self.record(Effect(Does.SUBSCRIPT, place, extent=index.span.exact, size=size))

    def touch(self, address: Value, size: int) -> None:
        for place in address.places:
            # The second is the object of a smart pointer.
            if place.root is Root.PARAMETER and (not place.path or (len(place.path) == 1 and not place.field)):
                self.record(Effect(Does.DEREFERENCE, place), is_certain=len(address.places) == 1)
                if size:
                    self.reach(address, constant(size))

    def touch_object(self, address: Value, size: int) -> None:
        """Using `*p` as a class says nothing of its extent, as it may be used as its base or as a derived class."""
        self.touch(address, 1 if address.span == AT_START else size)

    def pointees(self, address: Value, step: Step = Step.POINTEE) -> Value:
        """Return what the pointers in an object point to."""
        places: set[Place] = set()
        for place in address.places:
            if place.is_own:
                places |= self.held[place.number].places
                continue
            places.update(self._stored.get(place, ()))
            if not self._is_overwritten(place):
                places.add(place.then(step))
        return Value(frozenset(places))

    def follow(self, start: Value, path: Iterable[Field | Step]) -> Value:
        for step in path:
            start = self.pointees(start, step) if step is Step.POINTEE or step is Step.OWNED else start.then(step)
        return start

    def load(self, address: Value, shape: Shape) -> Value:
        if shape.type.kind in (Kind.ARRAY, Kind.FUNCTION):
            return Value(frozenset(place.then(Step.ELEMENT) if place.is_own else place for place in address.places))
        span, inputs = None, NO_VALUE.inputs
        for place in address.places:
            if place.is_own:
                inputs |= self.held[place.number].inputs
                span = self.path.spans.get(place.number) if not place.path and len(address.places) == 1 else None
            elif place.root is Root.PARAMETER and not place.path and not self._is_overwritten(place):
                self.record(Effect(Does.READ, place), is_certain=False)
        self.touch(address, shape.size)
        return Value(self.pointees(address).places if can_hold_address(shape) else NO_VALUE.places, span, inputs)

    def store(self, address: Value, value: Value, shape: Shape) -> None:
        self.touch(address, shape.size)
        self.overwrite(address, holds_addresses=shape.carries_addresses)
        self.put(address, value if can_hold_address(shape) else Value(inputs=value.inputs))
        is_lost = shape.type.kind is Kind.RECORD or is_narrow(shape.type)
        for place in address.places:
            if place.root is Root.LOCAL and not place.path and len(address.places) == 1:
                self.path.spans[place.number] = None if is_lost else value.span

    def overwrite(self, address: Value, *, holds_addresses: bool = True, is_certain: bool = True) -> None:
        is_first = address.span is not None and not address.span.high.terms and len(address.places) == 1
        for place in address.places:
            if place.is_own:
                self.path.spans[place.number] = None
            elif holds_addresses or (place.root is Root.PARAMETER and not place.path):
                self.record(Effect(Does.WRITE, place), is_certain=is_certain and is_first)

    def put(self, address: Value, value: Value) -> None:
        """Add to what an object may point to."""
        for place in address.places:
            if place.is_own:
                self.held[place.number] |= value
            elif value.places:
                if place.of is not None:
                    self._stored[place] = self._stored.get(place, NO_VALUE.places) | value.places
                for stored in value.places:
                    self.record(Effect(Does.STORE, stored, place), is_certain=False)

    def give_away(self, value: Value, *, may_change: bool, how: Does = Does.ESCAPE) -> None:
        """Record that unseen code is given a value."""
        self.use_number(Does.OFFSET, value)
        self.affect(how, value, is_certain=False)
        if may_change:
            self.change(value)

    def change(self, target: Value) -> None:
        for place in target.places:
            if place.is_own:
                self.path.spans[place.number] = None
                self.held[place.number] |= pointing_at(UNKNOWN)
            else:
                self.record(Effect(Does.CHANGE, place), is_certain=False)

    def reachable(self, places: Iterable[Place]) -> set[Place]:
        """Return those places, and all that the body's own objects among them lead to."""
        found, waiting = set[Place](), list(places)
        while waiting:
            place = waiting.pop()
            if place not in found:
                found.add(place)
                waiting += self.held[place.number].places if place.is_own else ()
        return found

    def _is_overwritten(self, place: Place) -> bool:
        """Whether `*p` has certainly been assigned, so that what the caller put there is gone."""
        is_one_object = place.of is not None and not place.path  # all globals are one place
        return is_one_object and Effect(Does.WRITE, place) in (self.path.certain or ())
