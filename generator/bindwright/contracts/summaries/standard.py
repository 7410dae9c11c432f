"""What does a call into the standard library do? It is worked out from `standard_table` and the arguments' types."""

from functools import reduce

from bindwright.contracts.summaries import algorithms
from bindwright.contracts.summaries import standard_table as table
from bindwright.contracts.summaries.calls import Call, apply_unseen
from bindwright.contracts.summaries.effects import (
    NO_VALUE,
    UNKNOWN,
    Allocation,
    Does,
    Effect,
    Root,
    Step,
    Value,
    only_place,
    pointing_at,
    pointing_at_any,
)
from bindwright.contracts.summaries.memory import Memory, can_hold_address
from bindwright.contracts.summaries.numbers import ONE, calculate, exactly
from bindwright.contracts.summaries.sequences import passed, range_at, scan, use_range, use_text
from bindwright.evidence import Callee, Shape
from bindwright.model import Kind, Type


def _c_name(callee: Callee) -> str:
    return callee.name.removeprefix("__builtin_") if callee.scope in ("", "std") else ""


def describes(callee: Callee) -> bool:
    if callee.is_standard or callee.is_memberwise:
        return True
    return not callee.scope and (callee.name in table.C_FUNCTIONS or callee.name.startswith("__builtin_"))


def apply(call: Call) -> Value:
    try:
        return _apply(call)
    except (IndexError, ValueError):  # an overload with fewer arguments than the table expects of its name
        return apply_unseen(call)


def _apply(call: Call) -> Value:
    callee = call.callee
    if function := table.C_FUNCTIONS.get(_c_name(callee)):
        return _c_function(call, function)
    if callee.name == "__builtin_expect":
        return call.arguments[0]
    if callee.owner:
        return _method(call, callee.owner)
    return _free_function(call)


def inside(memory: Memory, address: Value, shape: Shape) -> Value:
    """Return the elements of a container, or what a view, an iterator or a smart pointer leads to."""
    type = shape.type.referent
    if type.template in table.SMART_POINTERS:
        return memory.pointees(address, Step.OWNED)
    if table.is_view(type):
        return memory.pointees(address)
    is_array = type.template == "std::array" or type.kind is Kind.ARRAY
    return Value(address.places) if is_array else address.then(Step.ELEMENT)


def _c_function(call: Call, function: table.CFunction) -> Value:
    memory, arguments = call.memory, [*call.arguments, *[NO_VALUE] * 3]
    product = reduce(lambda a, b: calculate("*", a, b), (arguments[at].span for at in function.size), exactly(ONE))
    for does, positions in ((Does.READ, function.reads), (Does.WRITE, function.writes)):
        for at in positions:
            memory.reach(arguments[at], product.exact if product and function.size else None)
            memory.affect(does, arguments[at], is_certain=False)
    for at in function.scans:
        scan(memory, arguments[at])
    if function.writes:
        memory.overwrite(arguments[0], is_certain=False)
        source = call.node.parts[1].shape.type if function.reads == (1,) else None
        if source and source.parts and source.target.kind in (Kind.POINTER, Kind.RECORD):
            memory.put(arguments[0], memory.pointees(arguments[1]))
    if function.frees:
        memory.affect(Does.DELETE, arguments[0])
    if function.never_returns:
        memory.end_path()
    if function.allocates:
        return memory.allocate(Allocation("free"), memory.pointees(arguments[0]).places if function.frees else ())
    return Value(arguments[0].places) if call.node.shape.carries_addresses else NO_VALUE


def _contents(call: Call, holder: Shape, *, skipped: tuple[int, ...] = ()) -> Value:
    """Return the addresses that end up in a standard object when it is made from, or given, the arguments."""
    memory, held, found = call.memory, table.held_by_value(holder.type), []
    owned = [type for type in held if type.template in table.SMART_POINTERS]
    for at, (value, shape) in enumerate(call.parameters):
        given = shape.type.referent.with_const(False)
        if at in skipped or given.is_number or given.kind in (Kind.ENUM, Kind.NULLPTR):
            continue
        own, is_copied = passed(memory, value, shape), any(type.name == given.name for type in held)
        if given.kind is Kind.POINTER and not is_copied:
            if owned and not given.target.const and given.target.kind is not Kind.FUNCTION:
                _adopt(call, own, owned[0])
            elif given.target.is_number and not {"*", given.target.name} & holder.points_to:
                continue  # text, which is copied
        found.append(own)
        viewed = {given.name, *(part.name for part in given.parts[:1] if given.is_standard)}
        if given.kind is Kind.RECORD and not is_copied and not table.is_view(given) and viewed & holder.points_to:
            found.append(value)
    return pointing_at_any(found) if can_hold_address(holder) else NO_VALUE


def _adopt(call: Call, pointer: Value, owner: Type) -> None:
    """A deleter of the library's own may do anything, or nothing."""
    is_direct = call.callee.owner is not None and call.callee.owner.type.template in table.SMART_POINTERS
    if table.has_plain_deleter(owner) and not (is_direct and len(call.arguments) > 1):
        call.memory.affect(Does.ADOPT, pointer)
    else:
        call.memory.give_away(pointer, may_change=True)


def _method(call: Call, owner: Shape) -> Value:
    memory, callee, this, template = call.memory, call.callee, call.this, owner.type.template
    name = callee.name
    if name == "operator()" and template == "std::default_delete":
        memory.affect(Does.DELETE, call.arguments[0])
        return NO_VALUE
    if name == "operator()" or owner.type.name in ("std::thread", "std::jthread"):
        call.this = NO_VALUE  # being called does not make a function object go anywhere
        return (call.run_closures(this, call.arguments) or NO_VALUE) | apply_unseen(call)
    call.touch_objects()
    if name == "operator bool":
        return inside(memory, this, owner) if template in table.SMART_POINTERS else NO_VALUE
    if name == "release" and template == "std::unique_ptr":
        return _release(memory, this, owner.type)
    if name in ("size", "length"):
        return Value(length_of=only_place(this))
    in_range = _take_sequence(call, owner)
    _use_numbers(call, owner)
    is_inserting = name == "operator[]" and template in table.MAPS
    if not callee.is_const and (is_inserting or name not in table.LOOKING):
        _change(call, owner, skipped=in_range)
    return _method_result(call, owner)


def _take_sequence(call: Call, owner: Shape) -> tuple[int, ...]:
    """Record the use of a range or of text among the arguments. Return the positions of the range's two ends."""
    memory, name, type = call.memory, call.callee.name, owner.type
    first = range_at(call) if type.template in table.CONTAINERS or table.is_view(type) else None
    if first is not None and name not in table.REMOVING and "emplace" not in name:
        elements, _ = use_range(call, first)
        if can_hold_address(owner):
            memory.put(_slots(call.this, type), elements if table.is_view(type) else memory.pointees(elements))
    elif any(word in type.name.partition("<")[0] for word in ("string", "stream", "span")):
        use_text(call, is_sized=call.callee.is_constructor or name in table.SIZED)
    return () if first is None else (first, first + 1)


def _use_numbers(call: Call, owner: Shape) -> None:
    """Only `[]` takes a number on trust. Any other method may test it."""
    if call.callee.name == "operator[]" and owner.type.template in table.SUBSCRIPTED:
        call.memory.subscript(call.this, call.arguments[0], size=table.fixed_size(owner.type))
        return
    for value, shape in call.parameters:
        if shape.type.referent.is_number:
            call.memory.use_number(Does.COMPARE, passed(call.memory, value, shape))


def _slots(address: Value, type: Type) -> Value:
    """Return where an object puts what it is given."""
    return address.then(Step.ELEMENT) if type.template in table.CONTAINERS else address


def _release(memory: Memory, owner: Value, type: Type) -> Value:
    released = memory.pointees(owner, Step.OWNED)
    memory.affect(Does.SHRINK, owner, is_certain=False)
    is_local = all(place.root is Root.LOCAL for place in owner.places)
    if is_local and any(place.is_own or Effect(Does.ADOPT, place) in memory.effects for place in released.places):
        memory.affect(Does.DISOWN, released, is_certain=False)  # it only guarded a pointer that the body had
        return released
    if not table.has_plain_deleter(type):
        return pointing_at(UNKNOWN)
    return memory.allocate(_allocation_of(type.target), memory.pointees(released).places)


def _allocation_of(type: Type) -> Allocation:
    return Allocation("delete[]", type.target.name) if type.kind is Kind.ARRAY else Allocation("delete", type.name)


def _change(call: Call, owner: Shape, skipped: tuple[int, ...]) -> None:
    memory, this, name, template = call.memory, call.this, call.callee.name, owner.type.template
    if name == "operator=" and template == "std::tuple" and any(part.is_reference for part in owner.type.parts):
        this = memory.pointees(this)  # what `std::tie` was given
    if name not in table.REMOVING:
        memory.put(_slots(this, owner.type), _contents(call, owner, skipped=skipped))
    if not call.callee.is_constructor:
        memory.overwrite(this, holds_addresses=owner.carries_addresses, is_certain=False)
        for does in _resizing(name, template) if template in table.OWNERS else ():
            memory.affect(does, this, is_certain=False)
        if not owner.type.is_standard:  # the compiler's own assignment, which assigns each member
            memory.affect(Does.SHIFT, this, is_certain=False)
    for value, shape in call.parameters:
        is_emptied = (
            shape.type.is_reference and not shape.type.target.const and shape.type.target.name == owner.type.name
        )
        if is_emptied and (template in table.OWNERS or not owner.type.is_standard):
            memory.affect(Does.MOVE, value, is_certain=False)
            memory.put(value, memory.pointees(this) if name == "swap" and can_hold_address(owner) else NO_VALUE)


def _resizing(name: str, template: str) -> tuple[Does, ...]:
    is_node_based = template in table.NODE_BASED
    if name in table.GROWING or (is_node_based and (name in table.INSERTING or name == "operator[]")):
        return (Does.GROW, Does.MOVE) if template in table.CONTIGUOUS else (Does.GROW,)
    if name in table.SHRINKING or template in table.SMART_POINTERS or (is_node_based and name in table.REMOVING):
        return (Does.SHRINK,)
    return (Does.SHIFT,)


def _method_result(call: Call, owner: Shape) -> Value:
    result = call.node.shape
    if not result.carries_addresses:
        return NO_VALUE
    if call.callee.name in table.RETURNING_THIS:
        return call.memory.pointees(call.this) if result.type.kind is Kind.RECORD else call.this
    contents = inside(call.memory, call.this, owner)
    is_copy = result.type.kind is Kind.RECORD and not table.is_view(result.type) and "iterator" not in result.type.name
    if "atomic" in owner.type.template:
        return call.memory.pointees(call.this)
    return call.memory.pointees(contents) if is_copy else contents


def _free_function(call: Call) -> Value:
    memory, name, result, parameters = call.memory, call.callee.name, call.node.shape, call.parameters
    if name in table.PASSING_ON and parameters and range_at(call) is None:
        is_copied = result.type.kind is Kind.RECORD
        return memory.pointees(call.arguments[0]) if is_copied else reduce(Value.__or__, call.arguments)
    if name in table.LOOKING_INTO or name in table.INSERTERS:
        for does in (Does.GROW, Does.MOVE) if name in table.INSERTERS else ():
            memory.affect(does, call.arguments[0], is_certain=False)
        return inside(memory, *parameters[0])
    if name in table.ALLOCATING:
        made = Shape(result.type.target, points_to=result.points_to, carries_addresses=True)
        return memory.allocate(_allocation_of(made.type), _contents(call, made).places)
    if name in table.WRAPPING:
        return _contents(call, result)
    if name in table.REFERRING:
        return pointing_at_any(call.arguments)
    if name in table.BINDING:
        return pointing_at_any(passed(memory, *parameter) for parameter in parameters)
    if name in table.CALLING:
        return apply_unseen(call)
    call.touch_objects()
    if name in table.EXCHANGING:
        return _exchange(call)
    return _operator(call) if name.startswith("operator") else algorithms.apply(call)


def _operator(call: Call) -> Value:
    """It compares its operands, joins strings, moves an iterator, or returns the stream that it writes to."""
    memory, result = call.memory, call.node.shape
    use_text(call, is_sized=False)
    for value, shape in call.parameters:
        if shape.type.referent.template in table.SMART_POINTERS:
            memory.affect(Does.TEST, inside(memory, value, shape), is_certain=False)
    if result.carries_addresses and result.type.kind is not Kind.RECORD:
        return call.arguments[0]
    operands = [passed(memory, *parameter) for parameter in call.parameters]
    for operand in operands:
        memory.use_number(Does.COMPARE, operand)
    return pointing_at_any(operands) if result.carries_addresses else NO_VALUE


def _exchange(call: Call) -> Value:
    memory, (first, shape), (second, other_shape) = call.memory, *call.parameters[:2]
    type = shape.type.referent
    held = Shape(type, carries_addresses=not type.is_number)
    old, new = passed(memory, first, shape), passed(memory, second, other_shape)
    for target, value in [(first, new), (second, old)][: 2 if call.callee.name == "swap" else 1]:
        memory.store(target, value, held)
        if type.kind is Kind.RECORD:
            memory.affect(Does.SHIFT, target, is_certain=False)
    return old
