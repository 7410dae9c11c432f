"""What does a body assert before it does anything else? That includes what the helpers that it starts with assert."""

from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bindwright.evidence import Body, Node, Op

_WITHOUT_EFFECT = frozenset(
    {Op.NOTHING, Op.NUMBER, Op.NULL, Op.THIS, Op.VARIABLE, Op.MEMBER, Op.DEREFERENCE, Op.ADDRESS}
    | {Op.UNARY, Op.BINARY, Op.CAST}
)


class Asserts(Struct):
    conditions: list[Node]  # each with the line where the body asserts it
    is_whole: bool  # nothing else happens, so the asserts that follow are still at the start


def leading_asserts(body: Body, of_callees: Mapping[str, Asserts]) -> Asserts:
    found: list[Node] = []
    is_whole = all(_collect(statement, 0, of_callees, found) for statement in body.statements[body.initialisers :])
    return Asserts(found, is_whole and not body.initialisers)


def _collect(statement: Node, outer_line: int, of_callees: Mapping[str, Asserts], found: list[Node]) -> bool:
    """Add a statement's asserts to those found. Say whether it does nothing else."""
    line = outer_line or statement.line
    if statement.op is Op.ASSERT:
        found.append(replace(statement.parts[0], line=line))
        return True
    if statement.op in (Op.BLOCK, Op.RETURN, Op.DEREFERENCE):
        is_whole = all(_collect(part, line, of_callees, found) for part in statement.parts)
        return is_whole and statement.op is Op.BLOCK
    is_direct_call = statement.op is Op.CALL and not statement.value
    helper = of_callees.get(statement.callee.key) if is_direct_call and statement.callee else None
    if helper and all(map(_has_no_effect, statement.parts)):
        found += (replace(inlined(condition, statement), line=line) for condition in helper.conditions)
        return helper.is_whole
    return statement.op in (Op.CAST, Op.NOTHING) and _has_no_effect(statement)  # as `(void)unused` has


def _has_no_effect(expression: Node) -> bool:
    return all(node.op in _WITHOUT_EFFECT for node in expression.walk())


def inlined(expression: Node, call: Node) -> Node:
    """Return an expression of a callee as its caller would write it."""
    has_this = call.callee is not None and call.callee.owner is not None
    arguments: Sequence[Node] = call.parts[1:] if has_this else call.parts
    if expression.op is Op.THIS:
        return call.parts[0]
    if expression.op is not Op.VARIABLE:
        return replace(expression, parts=tuple(inlined(part, call) for part in expression.parts))
    if not isinstance(expression.value, int) or expression.value >= len(arguments):
        return Node(Op.UNKNOWN)
    given, wanted = arguments[expression.value], expression.shape.type
    is_converted = wanted.is_number and given.shape.type.name != wanted.name
    return Node(Op.CAST, (given,), expression.shape) if is_converted else given
