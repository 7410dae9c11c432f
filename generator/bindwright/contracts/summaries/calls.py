"""What does a call do to its caller's places? The callee's summary says, once its parameters become the arguments.

What cannot be followed is unknown, never harmless: a pointer that goes into unseen code may have been stored.
"""

from collections.abc import Callable, Sequence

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
    only_place,
    pointing_at,
    pointing_at_any,
)
from bindwright.contracts.summaries.loops import note_range
from bindwright.contracts.summaries.memory import Memory, can_hold_address
from bindwright.contracts.summaries.numbers import Polynomial, calculate, exactly
from bindwright.evidence import Callee, Node, Shape
from bindwright.model import Kind


class Call:
    def __init__(
        self,
        memory: Memory,
        node: Node,
        callee: Callee,
        values: list[Value],
        run_closures: Callable[[Value, Sequence[Value]], Value | None],
    ) -> None:
        """`values` are those of `this`, if it has one, and then of the arguments."""
        self.memory, self.node, self.callee, self.run_closures = memory, node, callee, run_closures
        self.this, self.arguments = (values[0], values[1:]) if callee.owner else (NO_VALUE, values)

    @property
    def parameters(self) -> list[tuple[Value, Shape]]:
        """Each argument with its parameter's shape. One that goes to `...` has its own."""
        written = self.node.parts[1:] if self.callee.owner else self.node.parts
        shapes = [*self.callee.parameters, *(part.shape for part in written[len(self.callee.parameters) :])]
        return list(zip(self.arguments, shapes, strict=False))

    def touch_objects(self) -> None:
        """Calling a method of `*p`, or binding a reference to it, uses it."""
        if self.callee.owner:
            self.memory.touch_object(self.this, self.callee.owner.size)
        for value, shape in zip(self.arguments, self.callee.parameters, strict=False):
            if shape.type.is_reference:
                touch = self.memory.touch_object if shape.type.target.kind is Kind.RECORD else self.memory.touch
                touch(value, shape.stride)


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
        self._arguments, self._is_on_self = call.arguments, only_place(call.this) == SELF

    def apply(self) -> Value:
        self._call.touch_objects()
        for effect in self._summary.effects:
            self._effect(effect, effect in self._certain)
        return self._result()

    def _value(self, place: Place) -> Value:
        if place.root is Root.SELF:
            if self._is_on_self and Step.POINTEE not in place.path and Step.OWNED not in place.path:
                return pointing_at(place)  # the commonest case by far, which needs no translating
            return self._memory.follow(self._call.this, place.path)
        if place.root is Root.PARAMETER:
            is_given = place.number < len(self._arguments)
            return self._memory.follow(self._arguments[place.number], place.path) if is_given else NO_VALUE
        return self._memory.allocate(place.allocation) if place.allocation else pointing_at(place)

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
        extent = effect.extent and effect.extent.greatest([value.span for value in self._arguments])
        self._memory.reach(target, extent, is_certain=is_certain and None not in loops)
        self._memory.loops = outer

    def _result(self) -> Value:
        result = self._summary.result
        if result == NO_VALUE:
            return NO_VALUE
        values = {place: self._value(place) for place in result.places}
        for fresh in (value for place, value in values.items() if place.root is Root.FRESH):
            for held in self._summary.result_holds:
                self._memory.put(fresh, self._value(held))
        span = exactly(self._number(result.span.exact)) if result.span else None
        if values:  # then the span is an offset from where the argument points
            first, *others = values.values()
            span = None if others else calculate("+", first.span, span)
        given = (self._arguments[at].inputs for at in result.inputs if at < len(self._arguments))
        measured = only_place(self._value(result.length_of)) if result.length_of else None
        return Value(pointing_at_any(values.values()).places, span, frozenset().union(*given), measured)
