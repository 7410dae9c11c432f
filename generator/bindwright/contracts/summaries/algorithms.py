"""What does a standard algorithm do? It goes through its iterators, calls its function objects, and returns one.

That one description serves for every free function that the table does not name.
"""

from bindwright.contracts.summaries import standard_table as table
from bindwright.contracts.summaries.calls import Call
from bindwright.contracts.summaries.effects import NO_VALUE, UNKNOWN, Does, Value, pointing_at, pointing_at_any
from bindwright.contracts.summaries.numbers import constant
from bindwright.contracts.summaries.sequences import is_iterator, passed, range_at, size_in, use_range
from bindwright.model import Kind, Type


def apply(call: Call) -> Value:
    _use_pointers(call)
    iterators: list[Value] = []
    others: list[Value] = []
    for value, shape in call.parameters:
        given, type = passed(call.memory, value, shape), shape.type
        call.memory.use_number(Does.COMPARE, given)
        if is_iterator(type.referent if type.referent.kind is Kind.RECORD else type):
            iterators.append(given)
            continue
        others.append(given)
        if type.kind is Kind.REFERENCE and not type.target.const:
            call.memory.change(value)
    if iterators:
        _visit_elements(call, iterators, others)
    if not call.node.shape.carries_addresses:
        return NO_VALUE
    return pointing_at_any(iterators or others) if call.arguments else pointing_at(UNKNOWN)


def _use_pointers(call: Call) -> None:
    name, first = call.callee.name, range_at(call)
    length = None if first is None else use_range(call, first)[1]
    if name in table.COUNTED:
        length = size_in(call.arguments[1])
    elif name not in table.PARALLEL:
        length = None  # it may stop short of the others' ends
    for at, (value, shape) in enumerate(call.parameters):
        if shape.type.kind is Kind.POINTER and is_iterator(shape.type) and (first is None or at > first + 1):
            call.memory.reach(value, length and length * constant(shape.stride))
            call.memory.affect(Does.READ, value, is_certain=False)


def _element_of(iterator: Type) -> Type:
    """A vector's iterator has the pointer that it wraps as its first template argument."""
    inner = iterator.parts[0] if iterator.parts else iterator
    return inner.target if inner.kind is Kind.POINTER and iterator.kind is Kind.RECORD else inner


def _visit_elements(call: Call, iterators: list[Value], others: list[Value]) -> None:
    memory, are_numbers = call.memory, _element_of(call.callee.parameters[0].type).is_number
    elements = Value(iterators[0].places)
    contents = NO_VALUE if are_numbers else memory.pointees(elements)
    # A function object takes one or two elements, by reference or by value.
    element = elements | contents
    made = [call.run_closures(other, [element, element]) or other for other in others]
    if call.callee.name.startswith(table.WRITING):
        memory.overwrite(iterators[-1], holds_addresses=not are_numbers, is_certain=False)
        memory.put(iterators[-1], pointing_at_any([contents, *made]))
