"""How does a standard function use its arguments? It may go through a range, or read text."""

from bindwright.contracts.summaries.calls import Call
from bindwright.contracts.summaries.effects import NO_VALUE, Does, Value
from bindwright.contracts.summaries.loops import note_range
from bindwright.contracts.summaries.memory import Memory
from bindwright.contracts.summaries.numbers import Polynomial, calculate, constant
from bindwright.evidence import Shape
from bindwright.model import Kind, Type


def passed(memory: Memory, value: Value, shape: Shape) -> Value:
    """Return an argument's own value, though an object or a reference is passed by its address."""
    type = shape.type
    if not type.is_reference and type.kind is not Kind.RECORD:
        return value
    return memory.load(value, Shape(type.referent, carries_addresses=not type.referent.is_number))


def size_in(value: Value, unit: int = 1) -> Polynomial | None:
    return value.span.exact * constant(unit) if value.span and value.span.exact else None


def scan(memory: Memory, text: Value) -> None:
    memory.touch(text, 0)
    memory.affect(Does.SCAN, text)


def is_iterator(type: Type) -> bool:
    if type.kind is Kind.POINTER:
        return type.target.kind is not Kind.FUNCTION
    return type.kind is Kind.RECORD and "iterator" in type.template.lower()


def range_at(call: Call) -> int | None:
    """Return the position of the first of two iterators that make a range."""
    types = [shape.type for shape in call.callee.parameters[: len(call.arguments)]]
    return next((at for at in range(len(types) - 1) if is_iterator(types[at]) and types[at] == types[at + 1]), None)


def use_range(call: Call, at: int) -> tuple[Value, Polynomial | None]:
    """Record that a range is gone through. Return its elements, and how many there are."""
    memory, (first, shape), (last, _) = call.memory, *call.parameters[at : at + 2]
    first, last = passed(memory, first, shape), passed(memory, last, shape)
    distance = calculate("-", last.span, first.span) if first.places == last.places else None
    length = distance.exact if distance else None
    note_range(memory, first, last)
    memory.reach(first, length)
    memory.affect(Does.READ, first, is_certain=False)
    return first, length.divided(shape.stride) if length else None


def use_text(call: Call, *, is_sized: bool) -> None:
    """A pointer to characters is a C string, unless its length follows it."""
    parameters = call.parameters
    for (value, shape), (following, next_shape) in zip(
        parameters, [*parameters[1:], (NO_VALUE, Shape())], strict=False
    ):
        if shape.type.kind is not Kind.POINTER:
            continue
        if is_sized and next_shape.type.kind is Kind.INT:
            call.memory.reach(value, size_in(following, shape.stride))
            call.memory.affect(Does.READ, value, is_certain=False)
        elif shape.type.target.kind is Kind.CHAR and shape.type.target.const:
            scan(call.memory, value)
