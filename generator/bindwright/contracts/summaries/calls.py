"""What does a call do to its caller's places? The callee's summary says, once its parameters become the arguments.

What cannot be followed is unknown, never harmless: a pointer that goes into unseen code may have been stored.
"""

from collections.abc import Callable, Sequence

from msgspec import Struct

from bindwright.contracts.summaries.effects import (
    DELETERS,
    NO_VALUE,
    UNKNOWN,
    Does,
    Effect,
    Place,
    Root,
    Summary,
    Value,
    pointing_at,
)
from bindwright.contracts.summaries.loops import note_range
from bindwright.contracts.summaries.memory import Memory, can_hold_address
from bindwright.contracts.summaries.numbers import Polynomial, Span, calculate, exactly
from bindwright.evidence import Callee, Node, Shape
from bindwright.model import Kind


class Call(Struct):
    memory: Memory
    node: Node
    callee: Callee
    values: list[Value]  # of `this`, if it has one, and then of the arguments
    run_closures: Callable[[Value, Sequence[Value]], Value | None]

    @property
    def this(self) -> Value:
        return self.values[0] if self.callee.owner else NO_VALUE

    @property
    def arguments(self) -> list[Value]:
        return self.values[1:] if self.callee.owner else self.values

    @property
    def parameters(self) -> list[tuple[Value, Shape]]:
        """Each argument with its parameter's shape. One that goes to `...` has its own."""
        written = self.node.parts[1:] if self.callee.owner else self.node.parts
        shapes = [*self.callee.parameters, *(part.shape for part in written[len(self.callee.parameters) :])]
        return list(zip(self.arguments, shapes, strict=False))

    def touch_objects(self) -> None:
        """Calling a method of `*p`, or binding a reference to it, uses it."""
        if self.callee.owner:
            self.memory.touch(self.this, self.callee.owner.size)
        for value, shape in self.parameters:
            if shape.type.is_reference:
                self.memory.touch(value, shape.stride)


def apply(call: Call, summary: Summary | None) -> Value:
    if summary is None:
        return apply_unseen(call)
    is_virtual = bool(call.node.value)
    result = _Translation(call, summary, is_exact=not is_virtual).apply()
    return result | apply_unseen(call) if is_virtual else result


def apply_unseen(call: Call) -> Value:
    call.touch_objects()
    call.memory.give_away(call.this, may_change=not call.callee.is_const, how=Does.CALL)
    for value, shape in call.parameters:
        is_indirect = shape.type.kind is Kind.POINTER or shape.type.is_reference
        call.memory.give_away(value, may_change=is_indirect and not shape.type.target.const)
    return pointing_at(UNKNOWN) if can_hold_address(call.node.shape) else NO_VALUE


class _Translation:
    def __init__(self, call: Call, summary: Summary, *, is_exact: bool) -> None:
        self._call, self._memory, self._summary = call, call.memory, summary
        self._certain = summary.certain if is_exact else frozenset()
        self._arguments = call.arguments

    def apply(self) -> Value:
        self._call.touch_objects()
        # An object that was overwritten is read first, as the callee may have read it before it wrote.
        for effect in sorted(self._summary.effects, key=lambda effect: effect.does is Does.WRITE):
            self._effect(effect, effect in self._certain)
        return self._result()

    def _value(self, place: Place) -> Value:
        if place.root is Root.FRESH:
            return self._memory.allocate(DELETERS[place.number])
        if place.root is Root.SELF:
            return self._memory.follow(self._call.this, place.path)
        if place.root is not Root.PARAMETER:
            return pointing_at(place)
        return (
            self._memory.follow(self._arguments[place.number], place.path)
            if place.number < len(self._arguments)
            else NO_VALUE
        )

    def _number(self, number: Polynomial | None) -> Polynomial | None:
        return number and number.given([value.span.exact if value.span else None for value in self._arguments])

    def _effect(self, effect: Effect, is_certain: bool) -> None:
        memory, does, target = self._memory, effect.does, self._value(effect.place)
        if does is Does.STORE and effect.other:
            memory.put(self._value(effect.other), Value(target.places))
        elif does is Does.RANGE and effect.other:
            note_range(memory, target, self._value(effect.other))
        elif does is Does.REACH:
            self._reach(effect, target, is_certain)
        elif does is Does.SUBSCRIPT:
            if is_certain:
                memory.subscript(target, Value(span=exactly(self._number(effect.extent))), size=effect.size)
        elif does in (Does.COMPARE, Does.OFFSET):
            memory.use_number(does, target)
        elif does is Does.WRITE:
            memory.overwrite(target, is_certain=is_certain)
        elif does is Does.CHANGE:
            memory.change(target)
        else:
            memory.affect(does, target, is_certain=is_certain)

    def _reach(self, effect: Effect, target: Value, is_certain: bool) -> None:
        loops = [self._number(rounds) for rounds in effect.loops]
        outer = self._memory.loops
        self._memory.loops |= {rounds for rounds in loops if rounds and (rounds.parameters or rounds.constant_term < 1)}
        self._memory.reach(target, self._number(effect.extent), is_certain=is_certain and None not in loops)
        self._memory.loops = outer

    def _result(self) -> Value:
        result = self._summary.result
        values = [self._value(place) for place in result.places]
        for fresh in (value for place, value in zip(result.places, values, strict=True) if place.root is Root.FRESH):
            for held in self._summary.result_holds:
                self._memory.put(fresh, self._value(held))
        span: Span | None = exactly(self._number(result.span.exact)) if result.span else None
        if values:
            span = calculate("+", values[0].span, span) if len(values) == 1 else None
        given = (self._arguments[at].inputs for at in result.inputs if at < len(self._arguments))
        return Value(frozenset().union(*(value.places for value in values)), span, frozenset().union(*given))
