"""Which of the library's own functions does a standard one call? It may store or free what it is passed.

The standard library's bodies are not read, so we rewrite the call: `make_unique` and `emplace` construct the object
themselves, and the function object of `for_each` becomes a lambda.
"""

from clang.cindex import Cursor
from msgspec.structs import replace

from bindwright.evidence import AN_ADDRESS, NOTHING, Callee, Node, Op, Shape, address_of
from bindwright.model import Kind, Type
from bindwright.parse import libclang
from bindwright.parse.evidence.callees import CONSTRUCTOR, Callees, parameters_of

_ALLOCATING = ("make_unique", "make_shared")
_EMPLACING = ("emplace", "emplace_back", "emplace_front", "try_emplace")
_EMPLACING_AT_A_POSITION = ("std::vector", "std::deque", "std::list")

# How well an argument fits a parameter.
_NOT_AT_ALL, _CONVERTED, _EXACTLY = range(3)


def with_constructor(call: Node, written: tuple[Node, ...], callees: Callees) -> Node:
    """`written` are the arguments as the source has them, before any became an address."""
    callee = call.callee
    assert callee
    if callee.name in _ALLOCATING and call.shape.type.parts:
        made = _construction(call.shape.type.target, written, callees)
        return Node(Op.NEW, (made,), call.shape, "delete") if made else call
    if callee.name not in _EMPLACING or not callee.owner or not callee.owner.type.parts:
        return call
    container = callee.owner.type
    is_map = container.template.endswith("map")
    leading = int(is_map or (callee.name == "emplace" and container.template in _EMPLACING_AT_A_POSITION))
    is_piecewise = any(node.shape.type.name == "std::piecewise_construct_t" for node in written)
    element = container.parts[1 if is_map else 0]
    made = None if is_piecewise or len(written) < leading else _construction(element, written[leading:], callees)
    if made is None:
        return call
    parameters = (*callee.parameters[:leading], callees.fields.shape(element.reference()))
    parts = (*call.parts[: 1 + leading], address_of(made))
    return replace(call, parts=parts, callee=replace(callee, parameters=parameters))


def takes_visitor(callee: Callee) -> bool:
    """Say whether an algorithm's last argument is there to do something. A predicate is taken only to look."""
    return callee.owner is None and callee.name.startswith(("for_each", "transform", "generate"))


def as_lambda(visitor: Node, function: Callee | None, parameters: tuple[int, ...], callees: Callees) -> Node:
    """`function` is the one that the argument names, if it does. `parameters` number two spare variables."""
    type = visitor.shape.type
    if visitor.op is Op.BLOCK or "(lambda" in type.name:
        return visitor
    this: tuple[Node, ...] = ()
    if type.kind is Kind.RECORD and callees.fields.layout(type):
        methods = libclang.methods(callees.fields.types.handles[type.name])
        operators = [method for method in methods if libclang.name(method) == "operator()"]
        function, this = callees.called(operators[0]) if len(operators) == 1 else None, (address_of(visitor),)
    elements = tuple(Node(Op.VARIABLE, (), AN_ADDRESS, number) for number in parameters)
    if function:
        call = Node(Op.CALL, (*this, *elements[: len(function.parameters)]), AN_ADDRESS, callee=function)
    else:
        call = Node(Op.UNKNOWN, (visitor, *elements), AN_ADDRESS)
    return Node(Op.LAMBDA, (Node(Op.RETURN, (call,)),), visitor.shape, parameters)


def _construction(type: Type, arguments: tuple[Node, ...], callees: Callees) -> Node | None:
    """Return None if the table of the standard library knows enough, as it does of a copy or an aggregate."""
    fields, type = callees.fields, type.with_const(False)
    is_copy = len(arguments) == 1 and arguments[0].shape.type.name == type.name
    layout = None if is_copy or type.is_standard else fields.layout(type)
    if layout is None:
        return None
    shape = fields.shape(type)
    constructor = _choose(type, arguments, callees)
    if constructor:
        passed = (_passed(node, to, callees) for node, to in zip(arguments, constructor.parameters, strict=False))
        return Node(Op.CALL, (NOTHING, *passed), shape, callee=constructor)
    if layout.is_plain_data:
        return None
    given = tuple(fields.shape(node.shape.type.with_const(True).reference()) for node in arguments)
    unseen = Callee("", type.name, type.name, given, owner=shape, is_constructor=True)
    return Node(Op.CALL, (NOTHING, *map(address_of, arguments)), shape, callee=unseen)


def _choose(type: Type, arguments: tuple[Node, ...], callees: Callees) -> Callee | None:
    """Return the constructor that fits best, if one clearly does."""
    by_fit: dict[int, list[Callee]] = {}
    for method in libclang.methods(callees.fields.types.handles[type.name]):
        constructor = callees.called(method) if _takes(method, len(arguments)) else None
        if constructor:
            pairs = zip(arguments, constructor.parameters, strict=False)
            fits = [_fit(node.shape.type, parameter.type.referent, type) for node, parameter in pairs]
            if _NOT_AT_ALL not in fits:
                by_fit.setdefault(sum(fits), []).append(constructor)
    best = by_fit[max(by_fit)] if by_fit else []
    return best[0] if len(best) == 1 else None


def _takes(method: Cursor, count: int) -> bool:
    if libclang.kind(method) != CONSTRUCTOR:
        return False
    parameters = parameters_of(method)
    return count <= len(parameters) and all(libclang.initializer(rest) is not None for rest in parameters[count:])


def _fit(given: Type, wanted: Type, made: Type) -> int:
    is_pointer = given.kind in (Kind.POINTER, Kind.ARRAY)
    if given.name == wanted.name or (is_pointer and wanted.kind is Kind.POINTER and _same_target(given, wanted)):
        return _EXACTLY
    if wanted.kind is Kind.RECORD:
        return _NOT_AT_ALL if wanted.name == made.name else _CONVERTED
    if wanted.kind is Kind.POINTER:
        return _CONVERTED if is_pointer or given.kind in (Kind.NULLPTR, Kind.FUNCTION) else _NOT_AT_ALL
    return _CONVERTED if wanted.is_number and (given.is_number or given.kind is Kind.ENUM) else _NOT_AT_ALL


def _same_target(first: Type, second: Type) -> bool:
    return first.target.name == second.target.name


def _passed(argument: Node, parameter: Shape, callees: Callees) -> Node:
    given, wanted = argument.shape.type, parameter.type.referent
    if wanted.kind is not Kind.RECORD:
        return address_of(argument) if parameter.type.is_reference else argument
    if _is_a(given, wanted, callees):
        return address_of(argument)
    # It is converted first, and the result may point at it, as a view of a string does.
    is_viewed = given.kind is Kind.RECORD and not argument.shape.carries_addresses
    held = address_of(argument) if is_viewed else argument
    return address_of(Node(Op.AGGREGATE, (held,), callees.fields.shape(wanted)))


def _is_a(type: Type, base: Type, callees: Callees) -> bool:
    layout = None if type.is_standard else callees.fields.layout(type)
    return type.name == base.name or any(_is_a(own, base, callees) for own in (layout.bases if layout else ()))
