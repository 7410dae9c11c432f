"""A function as Python will see it, before it is planned."""

from collections.abc import Sequence

from msgspec import Struct

from bindwright.model import Declaration, Function, Parameter, Type
from bindwright.plan.calls.results import Result
from bindwright.plan.data.call_code import Callee
from bindwright.plan.data.rows import NO_CALL_FLAGS
from bindwright.preset.schema import Rule
from bindwright.vocabulary import CallFlag, Operation, Verb


class Call(Struct, frozen=True, kw_only=True):
    function: Function
    scope: str  # the key of its table
    verb: Verb | Operation
    name: str
    callee: Callee
    this: Parameter | None = None
    flags: CallFlag = NO_CALL_FLAGS
    includes: tuple[str, ...] = ()
    # These replace the function's own.
    parameters: Sequence[Parameter] | None = None
    result: Result | None = None
    rule: Rule | None = None

    tag: str = ""  # the key of a class that Python passes to choose this template instance
    prefers_const: bool = False  # over a non-const overload
    tie_break: tuple[int, ...] = ()  # of two overloads that are alike in Python, the lower is bound
    stands_for: tuple[Declaration, ...] = ()  # what else counts as bound if it is


def this_of(type: Type, const: bool) -> Parameter:
    return Parameter("self", type.with_const(const).reference())
