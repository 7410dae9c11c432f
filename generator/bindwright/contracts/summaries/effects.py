"""What is in a summary? Effects on places, which are named from the parameters so that a caller can translate them."""

from __future__ import annotations

from collections.abc import Iterable
from enum import StrEnum, auto

from msgspec import Struct

from bindwright.contracts.summaries.numbers import ZERO, Polynomial, Span
from bindwright.evidence import Field, Of, Site


class Root(StrEnum):
    PARAMETER = auto()  # the object that a parameter points or refers to
    SELF = auto()
    GLOBAL = auto()
    UNKNOWN = auto()
    LOCAL = auto()  # a variable or a temporary, which no summary mentions
    FRESH = auto()  # a new allocation


class Step(StrEnum):
    POINTEE = auto()  # what a pointer that is stored here points to
    ELEMENT = auto()  # an element of this container
    OWNED = auto()  # the object of this smart pointer


# A linked structure has paths of any length, and no question needs more than the start of one.
_LONGEST_PATH = 4


def _without_pairs(path: tuple[Field | Step, ...]) -> list[Field | Step]:
    """A map's value is reached both as its element and as the element's `second`."""
    return [step for step in path if isinstance(step, Step) or not step.owner.startswith("std::pair")]


class Allocation(Struct, frozen=True):
    deleter: str  # "delete", "delete[]" or "free"
    type: str = ""  # the name of what `new` made


class Place(Struct, frozen=True, cache_hash=True):
    """An object in memory. In a method, `*items_[i]` is SELF with the path (items_, ELEMENT, POINTEE)."""

    root: Root
    number: int = 0  # which parameter, variable or allocation
    path: tuple[Field | Step, ...] = ()
    allocation: Allocation | None = None  # of a FRESH place

    def then(self, step: Field | Step) -> Place:
        if self.root is Root.GLOBAL or self.root is Root.UNKNOWN:
            return self
        if self.is_own:  # its parts are not told apart
            return Place(self.root, self.number, (Step.ELEMENT,), self.allocation)
        if len(self.path) < _LONGEST_PATH:
            return Place(self.root, self.number, (*self.path, step))
        return Place(self.root, self.number, (*self.path[:_LONGEST_PATH], step)) if step is Step.POINTEE else self

    def contains(self, other: Place) -> bool:
        """Say whether another place is this one, or is reached through it."""
        return (self.root, self.number, self.path) == (other.root, other.number, other.path[: len(self.path)])

    def is_pointee_of(self, path: tuple[Field | Step, ...]) -> bool:
        """Say whether it is what the pointer at that path, from the same root, points to."""
        return _without_pairs(self.path) == [*_without_pairs(path), Step.POINTEE]

    @property
    def is_own(self) -> bool:
        """Whether the body made it."""
        return self.root is Root.LOCAL or self.root is Root.FRESH

    @property
    def of(self) -> Of | None:
        """The argument that it is reached from."""
        return self.number if self.root is Root.PARAMETER else "self" if self.root is Root.SELF else None

    @property
    def is_inside(self) -> bool:
        """Whether it is part of its root, and not something that the root only points to."""
        return Step.POINTEE not in self.path

    @property
    def field(self) -> Field | None:
        """The field of its root that it is reached through."""
        return self.path[0] if self.path and isinstance(self.path[0], Field) else None


SELF, GLOBAL, UNKNOWN = Place(Root.SELF), Place(Root.GLOBAL), Place(Root.UNKNOWN)


def argument(position: int) -> Place:
    return Place(Root.PARAMETER, position)


class Value(Struct, frozen=True):
    """What is known of an expression."""

    places: frozenset[Place] = frozenset()  # what it may point to; for an object, what its pointers may
    span: Span | None = None  # a number; or how many bytes a pointer is past the parameter that it came from
    inputs: frozenset[int] = frozenset()  # the number parameters that it was worked out from
    length_of: Place | None = None  # the container whose `size()` it is

    def __or__(self, other: Value) -> Value:
        span = self.span if self.span == other.span else None
        return Value(self.places | other.places, span, self.inputs | other.inputs)

    def then(self, step: Field | Step) -> Value:
        return Value(frozenset([place.then(step) for place in self.places]))


NO_VALUE = Value()
AT_START = Span(ZERO, ZERO)  # the span of a pointer that has not been moved


def pointing_at(place: Place, span: Span | None = None) -> Value:
    return Value(frozenset((place,)), span)


def only_place(pointer: Value) -> Place | None:
    return next(iter(pointer.places)) if len(pointer.places) == 1 else None


def pointing_at_any(values: Iterable[Value]) -> Value:
    return Value(frozenset([place for value in values for place in value.places]))


class Does(StrEnum):
    # To what a pointer parameter points at.
    READ = auto()
    WRITE = auto()  # also to any field that can hold an address
    REACH = auto()  # touches the first `extent` bytes, or with no extent, some that cannot be worked out
    SCAN = auto()  # reads text up to its NUL
    RANGE = auto()  # goes from here up to `other`
    DEREFERENCE = auto()
    TEST = auto()  # asks whether the pointer is null
    FIND_ZERO = auto()  # and on this path it is; also that a number parameter is zero or less

    # To a number parameter.
    COMPARE = auto()
    OFFSET = auto()  # adds it to a pointer, uses it as some index, or gives it to unseen code

    # To any object.
    SUBSCRIPT = auto()  # takes the element at `extent`, unchecked
    STORE = auto()  # puts its address in `other`
    ESCAPE = auto()  # gives its address to unseen code
    CALL = auto()  # calls an unseen method of it
    CHANGE = auto()  # changes it in some unseen way
    DELETE = auto()
    ADOPT = auto()  # hands it to a smart pointer, or to a field that a destructor frees
    DISOWN = auto()  # takes it back from one

    # To a container or a smart pointer.
    GROW = auto()
    SHRINK = auto()
    MOVE = auto()  # may move all its elements elsewhere
    SHIFT = auto()  # may put other elements where some were


class Effect(Struct, frozen=True, cache_hash=True):
    does: Does
    place: Place
    other: Place | None = None
    extent: Polynomial | None = None
    loops: frozenset[Polynomial] = frozenset()  # how often each loop around a REACH runs, which may be never
    size: int = 0  # of the array of a SUBSCRIPT; 0 for a container, which has a `size()`


def in_order(effects: dict[Effect, int]) -> dict[Effect, int]:
    """Those of one line come out of sets, in an order that differs from run to run. Generated code must not."""

    def label(place: Place | None) -> list[str]:
        steps = (step if isinstance(step, Step) else step.qualified for step in place.path) if place else ()
        return [place.root, str(place.number), *steps] if place else []

    def rank(effect: Effect) -> tuple[bool, int, str, list[str], list[str]]:
        # A caller must see an object read before it is overwritten, as the callee may have done so.
        return effect.does is Does.WRITE, effects[effect], effect.does, label(effect.place), label(effect.other)

    return {effect: effects[effect] for effect in sorted(effects, key=rank)} if len(effects) > 1 else effects


class Summary(Struct, frozen=True):
    site: Site
    effects: dict[Effect, int]  # all that may happen, each with the first line where it does; writes come last
    certain: frozenset[Effect]  # those that happen on every path
    result: Value  # what it may return; null adds no place
    result_holds: frozenset[Place]  # what a FRESH result points to
    result_line: int

    def on(self, of: Of, *kinds: Does) -> list[Effect]:
        """Return the effects of those kinds on an argument, or on anything that is reached from it."""
        return [effect for effect in self.effects if effect.does in kinds and effect.place.of == of]

    def site_of(self, effect: Effect) -> Site:
        return Site(self.site.path, self.effects[effect])

    @property
    def result_site(self) -> Site:
        return Site(self.site.path, self.result_line or self.site.line)
